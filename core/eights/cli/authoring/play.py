"""`eights play`."""

import secrets
from dataclasses import asdict
from typing import Any

import click

from eights.arena.records import Clock
from eights.cli.common import reports, terminal
from eights.cli.common.exit_codes import exit_failed
from eights.cli.common.options import json_option, secret_option
from eights.cli.common.rule_options import rules_option, ruleset_name
from eights.cli.local.bots import BotLoader, in_process_option
from eights.cli.local.narration import narrate
from eights.cli.local.tournament import LocalTournament
from eights.client import Standings
from eights.engine.codes import MAX_SEATS, MIN_SEATS
from eights.engine.replay import read_replay
from eights.engine.rules import Rules, RulesError
from eights.engine.rulesets import RULESETS

_CLOCK = Clock()


@click.command(context_settings={"show_default": True})
@click.argument("bots", nargs=-1)
@click.option("--games", type=click.IntRange(1, 10**9), default=1000, help="Games at each table.")
@click.option("--table-size", type=click.IntRange(MIN_SEATS, MAX_SEATS), default=2, help="Seats at a table.")
@click.option(
    "--ruleset", type=ruleset_name, default="classic", metavar="NAME", help="See `eights rulesets`."
)
@rules_option
@click.option("--seed", help="Any text. The same seed and names give the same cards.")
@click.option("--show", is_flag=True, help="Play one game, and print it move by move.")
@in_process_option
@click.option(
    "--move-time-ms", type=click.IntRange(1, 600_000), default=_CLOCK.move_time_ms, help="For a move."
)
@click.option(
    "--time-bank-ms",
    type=click.IntRange(0, 3_600_000),
    default=_CLOCK.time_bank_ms,
    help="For a game's overruns.",
)
@click.option(
    "--batch-size", type=click.IntRange(1, 256), default=32, help="Most turns in a request to a URL."
)
@secret_option
@json_option
def play(
    bots: tuple[str, ...],
    games: int,
    table_size: int,
    ruleset: str,
    rule_options: dict[str, Any] | None,
    seed: str | None,
    show: bool,
    in_process: bool,
    move_time_ms: int,
    time_bank_ms: int,
    batch_size: int,
    secret: str | None,
    as_json: bool,
) -> None:
    """Play files, house bots and URLs against each other.

    BOTS are by default bot.py. If they are too few to fill a table, greedy takes the other seats. The house
    bots are random, greedy, counter and montecarlo. Ctrl-C shows the standings so far. Exits with 1 if a bot
    forfeits a game.

    \b
    Examples:
      eights play bot.py greedy
      eights play new.py old.py --games 20000
      eights play bot.py counter http://127.0.0.1:8809/ --table-size 3 --ruleset pesten
      eights play bot.py greedy --show --seed 7 --in-process
    """
    rules = _rules(ruleset, rule_options, table_size)
    seed = secrets.token_hex(4) if seed is None else terminal.escape_controls(seed)
    with BotLoader(in_process=in_process, secret=secret, batch_size=batch_size) as loader:
        bots = bots or ("bot.py",)
        entrants = loader.load_all([*bots, *["greedy"] * (table_size - len(bots))])
        tournament = LocalTournament(entrants, table_size, rules, Clock(move_time_ms, time_bank_ms), seed)
        if show:
            _show_one_game(tournament, as_json)
        else:
            _rank(tournament, games, as_json, hide_progress=loader.may_stop_in_debugger)
        loader.show_logs()
    for name, fault in tournament.first_faults.items():
        terminal.note(f"\n{name}'s first fault ({fault.cause}):", "bold red")
        terminal.note(f"{fault.message}\n{reports.position(fault.view)}", "")
        if name in tournament.broken:
            terminal.note(f"{name} forfeited most of its first games, so the rest were not played.")
    if tournament.first_faults:
        exit_failed()


def _rules(ruleset: str, options: dict[str, Any] | None, table_size: int) -> Rules:
    try:
        rules = RULESETS[ruleset].rules.with_options(options or {})
        rules.check_table(table_size)
    except RulesError as error:
        raise click.BadParameter(str(error), param_hint="--rules") from None
    return rules


def _rank(tournament: LocalTournament, games: int, as_json: bool, *, hide_progress: bool) -> None:
    tables, deals = tournament.tables(), -(-games // tournament.table_size)
    try:
        with terminal.progress_bar(hidden=hide_progress) as progress:
            task = progress.add_task("", total=len(tables) * deals * tournament.table_size)
            for table in tables:
                for piece in tournament.play(table, deals):
                    progress.advance(task, len(piece))
    except KeyboardInterrupt:
        _show_standings(tournament, as_json, finished=False)
        raise
    _show_standings(tournament, as_json, finished=not tournament.broken)


def _show_standings(tournament: LocalTournament, as_json: bool, *, finished: bool) -> None:
    document: dict[str, Any] = {
        "final": True,
        "status": "finished" if finished else "cancelled",
        **tournament.standings(finished=finished).to_json(),
        "seed": tournament.seed,
        "first_faults": [{"bot": name, **asdict(fault)} for name, fault in tournament.first_faults.items()],
    }
    if as_json:
        terminal.say_json(document)
    elif any(row["games"] for row in document["items"]):
        terminal.show(reports.standings_table(Standings.from_json(document)))
        terminal.say(f"To repeat: --seed {tournament.seed}", "dim")


def _show_one_game(tournament: LocalTournament, as_json: bool) -> None:
    if len(tournament.entrants) > tournament.table_size:
        raise click.UsageError(
            f"--show plays one game: name at most {tournament.table_size} bots, or add seats."
        )
    (table,) = tournament.tables()
    game = tournament.play_one_game(table)
    names = [table[place].name for place in game.seating]
    if not as_json:
        terminal.console().print(*narrate(game, names), sep="\n", soft_wrap=True)
        terminal.say(f"To repeat: --seed {tournament.seed}", "dim")
        return
    terminal.say_json(
        {
            "seed": tournament.seed,
            "seats": [{"bot": name, "version": None} for name in names],
            "totals": game.totals,
            "winner_seats": game.winner_seats,
            "faults": [asdict(fault) for fault in game.faults],
            "rules": tournament.rules.to_json(),
            "rounds": [played.to_json() for played in read_replay(game.replay)],
        }
    )
