"""Why a program gave no move, in words for its author."""

import re
from collections.abc import Callable

from eights.arena.records import Cause
from eights.arena.uploads.common.failures import Failed
from eights.arena.uploads.common.limits import INSTANCE_MB, MEGABYTE

_LAST_WORDS = 600
_FRAMES_LOGGED = 12
# How Rust, Go and C begin their last words, which name the line.
_PANIC = re.compile(r"^(thread '.*panicked|panic: |fatal error: |Assertion failed)", re.MULTILINE)
_NO_MEMORY = re.compile(
    r"memory allocation of \d+ bytes failed|out of memory|exceeds memory limits|bad_alloc"
)
_FRAME = re.compile(r"^ +\d+: +0x\w+ - (?:.*!)?(.+)\n?(?: +at (.+?):(\d+))?", re.MULTILINE)
_LIBRARY = re.compile(r"^/(rustc|usr)/|/(library|wasi-libc[^/]*|libc-[\w-]+)/")


def explain(crash: str | None, status: int, printed: str, memory: int, log: Callable[[str], None]) -> Failed:
    """`crash` is Wasmtime's account of a trap. `printed` is the end of the turn's log."""
    panic = _PANIC.search(printed)
    words = (printed[panic.start() :][:_LAST_WORDS] if panic else printed[-_LAST_WORDS:]).strip()
    said = f" It printed:\n{words}" if words else ""
    if crash is None and not status:
        return Failed(Cause.BAD_REPLY, f"The program ended without an answer on standard output.{said}")
    # A program is not told that it is at the limit, only that it can't have more; then it gives up.
    if _NO_MEMORY.search(f"{crash}\n{printed}") or memory > INSTANCE_MB * MEGABYTE * 0.9:
        return Failed(Cause.MEMORY, f"Out of memory: a turn may have {INSTANCE_MB} MB.{said}")
    if crash is None:
        return Failed(Cause.EXCEPTION, f"The program exited with status {status}.{said}")
    reason = re.sub(r"^(\d+: )?(wasm trap: )?", "", crash.strip("\0\n ").rpartition("\n")[2].strip())[:200]
    frames = _FRAME.findall(crash)
    places = [f"{file}, line {line}, in {name}" if file else f"in {name}" for name, file, line in frames]
    log(
        "\n  ".join([f"The program trapped: {reason}", *(place[:200] for place in places[:_FRAMES_LOGGED])])
        + "\n"
    )
    own = [
        place
        for place, (_, file, _) in zip(places, frames, strict=True)
        if file and not _LIBRARY.search(file)
    ]
    where = "" if panic or not places else f" ({(own or places)[0][:200]})"
    return Failed(Cause.EXCEPTION, f"The program trapped: {reason}{where}.{said}")
