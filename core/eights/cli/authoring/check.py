"""`eights check`."""

import click

from eights.arena.records import Thinking
from eights.cli.common import reports, terminal
from eights.cli.common.exit_codes import exit_failed
from eights.cli.common.options import json_option, secret_option
from eights.cli.common.thinking import show_thinking, thinking_option
from eights.cli.local.admission import admit_here
from eights.cli.local.bots import BotLoader, in_process_option, thinking_times
from eights.cli.local.program_options import (
    Program,
    TakesProgram,
    as_typed,
    one_bot,
    program_option,
)


@click.command(cls=TakesProgram)
@click.argument("bot", required=False)
@program_option
@click.option(
    "--move-time-ms",
    type=click.IntRange(1, 60_000),
    help="For a slow bot, the time that it needs for a move. It is then asked for only a few.",
)
@in_process_option
@secret_option
@thinking_option
@json_option
def check(
    bot: str | None,
    programs: list[Program],
    move_time_ms: int | None,
    in_process: bool,
    secret: str | None,
    with_thinking: bool,
    as_json: bool,
) -> None:
    """Run a server's own admission on a bot.

    BOT is a .py, .js or .wasm file, a .zip, a folder or a URL; by default the bot.py, bot.js or bot.wasm in
    this folder. Exits with 1 if it is rejected.

    \b
    Examples:
      eights check bot.py
      eights check http://127.0.0.1:8809/ --move-time-ms 5000
      eights check -- node bot.js
    """
    checked = one_bot(bot, programs)
    thinking = Thinking()
    with BotLoader(in_process=in_process, secret=secret) as loader:
        verdict = admit_here(loader, checked, move_time_ms, thinking)
        loader.warn_of_breakpoints()
        loader.show_logs()
    times = thinking_times({named.name: thinking for named in loader.loaded})
    status = "ready" if verdict.ready else "rejected"
    if as_json:
        document = {"status": status, "rejection": verdict.rejection, "warnings": verdict.warnings}
        terminal.say_json(document | ({"thinking": [time.json for time in times]} if with_thinking else {}))
    else:
        reports.show_admission(as_typed(checked), status, verdict.rejection, verdict.warnings)
        show_thinking(times)
    if not verdict.ready:
        exit_failed()
