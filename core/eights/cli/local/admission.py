"""A server's admission, on this machine."""

from eights.arena.admission import Admission, admit
from eights.arena.match import ask
from eights.arena.records import Cause, Clock, Thinking
from eights.arena.uploads import UploadedBot
from eights.cli.local.bots import BotLoader, UnreadableBot
from eights.cli.local.program_options import Program
from eights.engine.view import View
from eights.local._loading import has_breakpoint

NEEDS_LIMITS = (Cause.TIMEOUT, Cause.MEMORY)
"""Without the sandbox these would not recur, or would never end."""


def admit_here(
    loader: BotLoader, bot: str | Program, move_time_ms: int | None, thinking: Thinking | None = None
) -> Admission:
    """The verdict that a server would give, on the same positions."""
    clock = Clock(move_time_ms) if move_time_ms else Clock()
    try:
        loaded = loader.load(bot).bot
    except UnreadableBot as error:
        return Admission(ready=False, rejection=error.message)
    return admit(loaded, clock, slow=clock.move_time_ms > Clock().move_time_ms, thinking=thinking)


def replay_admission(
    bot: str | Program, move_time_ms: int | None, *, in_process: bool, secret: str | None
) -> Admission:
    """A breakpoint stops only at the position that fails, which the sandbox finds first."""
    with BotLoader(in_process=in_process, secret=secret) as loader:
        verdict = admit_here(loader, bot, move_time_ms)
        loader.show_logs()
    confined = [named.bot for named in loader.loaded if isinstance(named.bot, UploadedBot)]
    if (
        (fault := verdict.fault)
        and fault.cause not in NEEDS_LIMITS
        and any(has_breakpoint(each.bundle) for each in confined)
    ):
        with BotLoader(in_process=True) as loader:
            ask(loader.load(bot).bot, [View.from_json(fault.view)], Clock())
    return verdict
