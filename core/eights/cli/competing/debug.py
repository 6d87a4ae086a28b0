"""`eights faults` and `eights debug`."""

from itertools import islice

import click

from eights.arena import records
from eights.arena.match import ask
from eights.cli.common import reports, terminal
from eights.cli.common.bot_files import names_an_upload
from eights.cli.common.defaults import own_bot
from eights.cli.common.exit_codes import exit_failed
from eights.cli.common.options import is_url, json_option, limit_option, secret_option
from eights.cli.common.server import with_client
from eights.cli.local.admission import NEEDS_LIMITS, replay_admission
from eights.cli.local.bots import BotLoader, in_process_option
from eights.cli.local.program_options import (
    Program,
    TakesProgram,
    as_typed,
    one_bot,
    program_option,
)
from eights.client import Bot, Client, Fault
from eights.engine.view import View

_tournament_option = click.option("--tournament", help="Only faults in the tournament with this id.")


@click.command()
@click.argument("bot", required=False)
@_tournament_option
@limit_option(20)
@json_option
@with_client
def faults(client: Client, bot: str | None, tournament: str | None, limit: int, as_json: bool) -> None:
    """List the games that your bot forfeited, newest first.

    BOT may be left out if you have only one.

    \b
    Example:
      eights faults mine
    """
    bot = bot or own_bot(client)
    found = list(islice(client.faults(bot, tournament=tournament), limit))
    if as_json:
        terminal.say_json({"items": [fault.json for fault in found]})
    elif not found:
        terminal.say(f"{bot} has no faults.")
    else:
        rows = [(f.id, f.version, f.game, f.cause, f.message.rstrip().rpartition("\n")[2]) for f in found]
        terminal.show(terminal.table(("Fault", "Version", "Game", "Cause", "Message"), rows))
        terminal.say(f"To play one again: eights debug {bot} FILE --fault {found[0].id}", "dim")
        reports.point_to_log(client, f"{found[0].bot}@{found[0].version}", found[0].tournament)


@click.command(cls=TakesProgram)
@click.argument("bot", required=False)
@click.argument("file", required=False)
@program_option
@click.option("--fault", "fault_id", help="Its id, from `eights faults`.  [default: the newest]")
@_tournament_option
@in_process_option
@secret_option
@json_option
@with_client
def debug(
    client: Client,
    bot: str | None,
    file: str | None,
    programs: list[Program],
    fault_id: str | None,
    tournament: str | None,
    in_process: bool,
    secret: str | None,
    as_json: bool,
) -> None:
    """Put one of BOT's faults, or its failed admission, to a local file.

    FILE (by default bot.py, bot.js or bot.wasm; or a URL) runs in this process, so breakpoint() works. Only
    for a timeout or a memory fault does it run in the sandbox, under the tournament's clock. Its globals
    start fresh. Exits with 1 if it fails there too. BOT may be left out if you have only one.

    If BOT's newest version was rejected, its admission is played again instead, and a breakpoint stops at
    the position that fails.

    \b
    Examples:
      eights debug
      eights debug better.py
      eights debug mine bot.py --fault 31
      eights debug mine -- node bot.js
    """
    if bot and not file and (is_url(bot) or names_an_upload(bot)):
        bot, file = None, bot
    bot, tried = bot or own_bot(client), one_bot(file, programs)
    if not (fault_id or tournament) and (newest := client.bot(bot)).rejection:
        _debug_admission(client, newest, tried, as_json, in_process=in_process, secret=secret)
        return
    found = client.fault(bot, fault_id) if fault_id else next(client.faults(bot, tournament=tournament), None)
    if found is None:
        raise click.ClickException(f"{bot} has no faults to play again.")
    if not as_json:
        _show_fault(found)
        reports.point_to_log(client, f"{found.bot}@{found.version}", found.tournament)
    played_in = client.tournament(found.tournament)
    with BotLoader(in_process=in_process or found.cause not in NEEDS_LIMITS, secret=secret) as loader:
        clock = records.Clock(played_in.move_time_ms, played_in.time_bank_ms)
        (outcome,) = ask(loader.load(tried).bot, [View.from_json(found.view)], clock)
        loader.show_logs()

    again = outcome if isinstance(outcome, records.Fault) else None
    if as_json:
        local = {"cause": again.cause, "message": again.message} if again else None
        terminal.say_json({"fault": found.json, "move": None if again else outcome, "local_fault": local})
    elif again:
        terminal.say(f"\n{as_typed(tried)} fails here too ({again.cause}):", "bold red")
        terminal.say(again.message)
    else:
        terminal.say(f"\n{as_typed(tried)} answers {outcome}, which is legal.", "bold green")
        terminal.say(
            "If you changed nothing, the fault came from earlier turns' globals, chance or time.", "dim"
        )
    if again:
        exit_failed()


def _debug_admission(
    client: Client,
    rejected: Bot,
    tried: str | Program,
    as_json: bool,
    *,
    in_process: bool,
    secret: str | None,
) -> None:
    if not as_json:
        reports.show_admission(f"{rejected.name}@{rejected.version}", rejected.status, rejected.rejection, ())
        reports.point_to_log(client, f"{rejected.name}@{rejected.version}")
    verdict = replay_admission(tried, rejected.json.get("move_time_ms"), in_process=in_process, secret=secret)
    if as_json:
        terminal.say_json({"bot": rejected.json, "local_rejection": verdict.rejection})
    elif verdict.ready:
        terminal.say(f"\n{as_typed(tried)} passes the same admission here.", "bold green")
    else:
        terminal.say(f"\n{as_typed(tried)} fails here too:", "bold red")
        terminal.say(verdict.rejection)
    if not verdict.ready:
        exit_failed()


def _show_fault(fault: Fault) -> None:
    terminal.say(
        f"Fault {fault.id} of {fault.bot}@{fault.version} in game {fault.game} ({fault.cause}):", "bold"
    )
    terminal.say(f"{fault.message}\n{reports.position(fault.view)}")
