"""JavaScript strategies in a sandboxed process."""

import time
from collections.abc import Callable
from functools import partial

from eights.arena.uploads.common.bundle import Bundle
from eights.arena.uploads.guest.json_runtime import JsonInterpreter
from eights.arena.uploads.guest.meter import Meter
from eights.arena.uploads.javascript.engine import compile_source
from eights.arena.uploads.javascript.modules import OWN_FILES, own_code
from eights.arena.uploads.javascript.runtime import Runtime
from eights.engine.rules import Rules


def prepare() -> None:
    for name in OWN_FILES:
        own_code(compile_source, name)
    time.localtime()  # `Date` needs the time zone, which the C library reads from a file.
    for encoding in ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"):
        "".encode(encoding)  # A codec is imported when it is first used, and data may be in any of these.


def start(bundle: Bundle, rules: Rules, meter: Meter, log: Callable[[str], None]) -> JsonInterpreter:
    return JsonInterpreter(partial(Runtime, bundle), rules, meter, log)
