"""Why a JavaScript strategy gave no move, in words for its author."""

import re
from collections.abc import Callable, Mapping

from eights.arena.records import Cause
from eights.arena.uploads.common.failures import Failed, OutOfTime
from eights.arena.uploads.common.limits import MEMORY_LIMIT_MB
from eights.arena.uploads.guest.json_runtime import LONGEST_TEXT

OUT_OF_MEMORY = ("InternalError", "out of memory")
DIAL_IN = "A bot that needs Node.js can dial in from your own machine: eights connect -- node bot.js"

_FRAME = re.compile(r"^ +at (?:(.+?) \()?(.+?):(\d+)(?::\d+)?\)?$", re.MULTILINE)
_NAMELESS = ("", "<anonymous>", "<eval>")
_PLAINER = {"unexpected token in expression: ''": "the file ends too soon. Is a bracket left open?"}
_HOST_GLOBAL = re.compile(
    r"(process|Buffer|fetch|crypto|window|document|setTimeout|setInterval|WebAssembly|Intl) is not defined"
)


class Thrown(Exception):
    """An exception in JavaScript. What isn't an `Error` has only a message."""

    def __init__(self, name: str, message: str, stack: str = "") -> None:
        super().__init__(name, message, stack)
        self.name, self.message, self.stack = name, message, stack


def explain(
    thrown: Thrown, late: OutOfTime | None, names: Mapping[str, str], log: Callable[[str], None]
) -> Failed:
    """`late` is why it was stopped, if it was. `names` has the author's name for each file."""
    places = [
        f"{names[file]}, line {line}" + ("" if function in _NAMELESS else f", in {function[:80]}")
        for function, file, line in _FRAME.findall(thrown.stack[:10_000])
        if file in names
    ]
    where = f" ({places[0]})" if places else ""
    if late:
        return Failed(Cause.TIMEOUT, f"{late}{where}.")
    if (thrown.name, thrown.message) == OUT_OF_MEMORY:
        return Failed(
            Cause.MEMORY,
            f"Out of memory{where}. The games that are played side by side share {MEMORY_LIMIT_MB} MB.",
        )
    detail = _PLAINER.get(thrown.message, thrown.message[: 2 * LONGEST_TEXT])
    summary = f"{thrown.name[:80]}: {detail}".removesuffix(": ") if thrown.name else f"It threw {detail!r}"
    log("\n  at ".join([summary, *places]) + "\n")
    advice = f". Uploads have the language and nothing else. {DIAL_IN}" * bool(_HOST_GLOBAL.fullmatch(detail))
    return Failed(Cause.EXCEPTION, f"{summary}{where}{advice}")
