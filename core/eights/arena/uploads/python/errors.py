"""Why a Python strategy gave no move, in words for its author."""

import re
import sys
import traceback
from collections.abc import Callable, Mapping

from eights.arena.records import Cause
from eights.arena.uploads.common.failures import ON_LOADING, Failure, OutOfTime, slow_load_advice
from eights.arena.uploads.common.languages import PYTHON
from eights.arena.uploads.common.limits import MEMORY_LIMIT_MB

_LONGEST_TEXT = 400
_FRAMES_LOGGED = 12
_MAIN_BLOCK = 'under `if __name__ == "__main__":`'
_NOTEBOOK = re.compile(r'\s*\{\s*"(cells|metadata|nbformat\w*)"\s*:')
_WEB_PAGE = re.compile(r"\s*<(!doctype|html)", re.IGNORECASE)


class NotAStrategy(Exception):
    """The upload is something other than Python with a `play` function."""


class NotAMove(Exception):
    def __init__(self, answer: object) -> None:
        self.answer = answer


def explain(error: BaseException, names: Mapping[str, str], *, loading: bool) -> Failure:
    """`names` has the author's name for each source path. An exception's traceback is printed to the log."""
    if isinstance(error, NotAMove):
        if isinstance(error.answer, str):
            text = error.answer[:_LONGEST_TEXT]
            return Failure(Cause.ILLEGAL_MOVE, f"{text!r} is not a move.", text)
        shown = _text_of(error.answer, repr)
        return Failure(Cause.BAD_REPLY, f"play returned {shown}, not one of view.legal_moves.", shown)
    prefix = ON_LOADING if loading else ""
    if isinstance(error, NotAStrategy):
        return Failure(Cause.EXCEPTION, f"{prefix}{error}")
    places = _places(error, names)
    where = f" ({places[-1]})" if places else ""
    if isinstance(error, OutOfTime):
        advice = f" {slow_load_advice(PYTHON)}" if loading else ""
        return Failure(Cause.TIMEOUT, f"{prefix}{error}{where}.{advice}")
    if isinstance(error, MemoryError):
        return Failure(
            Cause.MEMORY,
            f"{prefix}Out of memory{where}. The games that are played side by side share "
            f"{MEMORY_LIMIT_MB} MB: keep large data under @eights.once.",
        )
    detail = _text_of(error.msg if isinstance(error, SyntaxError) else error, str)
    summary = type(error).__name__ + (f": {detail}" if detail else "")
    if isinstance(error, TypeError) and not places and not loading:
        summary += ". It is called as play(view)"
    print("Traceback (most recent call last):", *places[-_FRAMES_LOGGED:], sep="\n  ")
    print(summary)
    return Failure(Cause.EXCEPTION, f"{prefix}{summary}{where}{_advice(error)}")


def _advice(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return f". A strategy returns a move, and never exits. A script's code goes {_MAIN_BLOCK}."
    if isinstance(error, AttributeError) and "__main__'" in _text_of(error, str):
        return (
            ". A pickle holds no code: define that class in bot.py, or import it there, before you load it."
        )
    return ""


def not_offered(module: str) -> str:
    top = module.partition(".")[0]
    if top in sys.stdlib_module_names:
        advice = f"If only your own tests need it, import it {_MAIN_BLOCK}"
    else:
        advice = (
            f"If {top[:40]}.py is yours, send the folder (`eights submit .`), or a zip, with it beside bot.py"
        )
    return (
        f"{module[:40]!r} is not in the upload, and is not among the modules offered to bots (eights, "
        f"numpy and most of the standard library). {advice}. With `eights connect` it may import anything"
    )


def _places(error: BaseException, names: Mapping[str, str]) -> list[str]:
    """Where in the author's own files it happened, outermost first."""
    places = [
        f"{names[frame.f_code.co_filename]}, line {line}"
        + ("" if frame.f_code.co_name == "<module>" else f", in {frame.f_code.co_name}")
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename in names
    ]
    if isinstance(error, SyntaxError) and error.filename and error.filename in names:
        places.append(f"{names[error.filename]}, line {error.lineno}")
    return places


def _text_of(value: object, show: Callable[[object], str]) -> str:
    try:
        return show(value)[:_LONGEST_TEXT]
    except Exception:
        return f"<a {type(value).__name__} that can't be shown>"


def mistaken_for_source(text: str) -> str | None:
    """What the text is and how to mend that, if it is plainly not Python."""
    if text.startswith("%PDF-"):
        return "a PDF, not Python source. Send the .py file itself"
    if _NOTEBOOK.match(text):
        return "a Jupyter notebook, not Python source. Export it as a .py file and send that"
    if text.startswith("{\\rtf"):
        return "rich text (RTF), not Python source. Save it as plain text"
    if _WEB_PAGE.match(text):
        return "a web page, not Python source. Download the raw .py file and send that"
    if "\0" in text:
        return "a binary file, not Python source. Send a .py file, or a .zip with bot.py in it"
    return None
