"""`eights play`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Any, BinaryIO

import click

from eights.arena.records import Cause
from eights.cli.common import reports, terminal
from eights.cli.common.bot_files import default_bot
from eights.cli.common.brackets import bracket_table
from eights.cli.common.exit_codes import exit_failed
from eights.cli.common.files import replacing
from eights.cli.common.options import json_option, secret_option
from eights.cli.common.settings import baseline_option, chosen_settings, flags_of, setting_options
from eights.cli.common.thinking import show_thinking, thinking_option
from eights.cli.local.bots import BotLoader, in_process_option, thinking_times
from eights.cli.local.narration import narrate
from eights.cli.local.program_options import (
    Program,
    TakesProgram,
    program_option,
)
from eights.cli.local.replays import replay_json
from eights.client import Bracket, Standings
from eights.engine.rules import RulesError
from eights.engine.rulesets import RULESETS
from eights.formats import Table
from eights.local._conditions import (
    GAMES_PER_MATCH,
    LOCAL_SETTINGS,
    Conditions,
    SettingError,
    conditions_of,
    fill_table,
)
from eights.local._pieces import ProcessDied, usable_cores
from eights.local._tournament import LocalTournament


@click.command(cls=TakesProgram)
@click.argument("bots", nargs=-1)
@program_option
@baseline_option
@setting_options(
    (*LOCAL_SETTINGS, "ruleset", "rules"),
    games_per_match=f"Games at each table. By default {GAMES_PER_MATCH}.",
    seed="Any text. The same seed and names give the same cards.",
)
@click.option("--show", is_flag=True, help="Play one game, and print it move by move.")
@click.option(
    "--export",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write every game with its replay to this file, as JSON Lines.",
)
@click.option("--jobs", type=click.IntRange(1, 256), help="How many processes play. By default one a core.")
@in_process_option
@click.option(
    "--batch-size", type=click.IntRange(1, 256), default=32, help="Most turns in a request. By default 32."
)
@secret_option
@thinking_option
@json_option
def play(
    bots: tuple[str, ...],
    programs: list[Program],
    show: bool,
    export: Path | None,
    jobs: int | None,
    in_process: bool,
    batch_size: int,
    secret: str | None,
    with_thinking: bool,
    as_json: bool,
    **settings: Any,
) -> None:
    """Play files, house bots, URLs and programs against each other.

    BOTS are by default the bot.py, bot.js or bot.wasm in this folder. If they are too few to fill a table,
    greedy takes the other seats. The house bots are random, greedy, counter and montecarlo. A duel stops as
    soon as it knows which bot is better. Ctrl-C shows the standings so far. Exits with 1 if a bot forfeits.

    \b
    Examples:
      eights play bot.py greedy
      eights play new.py old.py --format duel
      eights play new.py old.py --baseline greedy --baseline counter --export games.jsonl
      eights play bot.py counter http://127.0.0.1:8809/ --table-size 3 --ruleset pesten
      eights play bot.py greedy --show --seed 7 --in-process
      eights play counter -- node bot.js
    """
    if show and export:
        raise click.UsageError("--show doesn't go with --export. With --json it prints its game's replay.")
    with (
        _in_the_commands_words(),
        BotLoader(in_process=in_process, secret=secret, batch_size=batch_size) as loader,
    ):
        conditions = _conditions(chosen_settings(settings))
        typed: list[str | Program] = [*bots, *programs] or [default_bot()]
        entrants, baselines = fill_table(conditions.format, typed, settings["baselines"], "greedy")
        # Baselines take their names first, as the cards follow from those.
        loaded, cut = loader.load_all([*baselines, *entrants]), len(baselines)
        loader.warn_of_breakpoints()
        with LocalTournament(
            conditions, loaded[cut:], loaded[:cut], jobs=jobs or usable_cores()
        ) as tournament:
            if show:
                _show_one_game(tournament, as_json)
            else:
                ended = _play_to_the_end(tournament, export, hide_progress=loader.may_stop_in_debugger)
                _show_results(tournament, as_json, with_thinking, finished=ended and not tournament.broken)
                if not ended:
                    raise KeyboardInterrupt
        loader.show_logs(tournament.logs)
    if tournament.first_faults:
        _show_faults(tournament)
        exit_failed()


def _show_faults(tournament: LocalTournament) -> None:
    for name, fault in tournament.first_faults.items():
        terminal.note(f"\n{name}'s first fault ({fault.cause}):", "bold red")
        answer = f"\nIts answer: {fault.answer}" if fault.cause is Cause.BAD_REPLY and fault.answer else ""
        terminal.note(f"{fault.message}{answer}\n{reports.position(fault.view)}", "")
        if name in tournament.broken:
            terminal.note(f"{name} forfeited most of its first games, so the rest were not played.")


def _conditions(chosen: dict[str, Any]) -> Conditions:
    ruleset, options = chosen.pop("ruleset", "classic"), chosen.pop("rules", {})
    chosen.pop("baselines", None)
    if "seed" in chosen:
        chosen["seed"] = terminal.escape_controls(chosen["seed"])
    return conditions_of(chosen, RULESETS[ruleset].rules.with_options(options))


@contextmanager
def _in_the_commands_words() -> Iterator[None]:
    try:
        yield
    except RulesError as error:
        raise click.BadParameter(str(error), param_hint="--rules") from None
    except SettingError as error:
        if error.name not in LOCAL_SETTINGS:
            raise click.UsageError(error.problem) from None
        raise click.BadParameter(error.problem, param_hint=flags_of(error.name)[0]) from None
    except ProcessDied as error:
        raise click.ClickException(f"{error} Try --jobs 1.") from None


def _play_to_the_end(tournament: LocalTournament, export: Path | None, *, hide_progress: bool) -> bool:
    """False if Ctrl-C ended it. What was played is exported even then."""
    with replacing(export) if export else nullcontext() as file:
        try:
            _play(tournament, file, hide_progress=hide_progress)
        except KeyboardInterrupt:
            return False
    return True


def _play(tournament: LocalTournament, file: BinaryIO | None, *, hide_progress: bool) -> None:
    numbers: dict[Table, int] = {}
    with terminal.progress_bar(hidden=hide_progress) as progress:
        task = progress.add_task("", total=tournament.most_games)
        for table, games in tournament.play():
            progress.advance(task, len(games))
            if file:
                match = numbers.setdefault(table, len(numbers) + 1)
                for game in games:
                    replay = replay_json(game, table, match, tournament.conditions.rules)
                    file.write(f"{json.dumps(replay, separators=(',', ':'))}\n".encode())


def _show_results(tournament: LocalTournament, as_json: bool, with_thinking: bool, *, finished: bool) -> None:
    document, times = tournament.report(finished=finished), thinking_times(tournament.thinking)
    if bracket := tournament.bracket():
        document["bracket"] = bracket
    if as_json:
        terminal.say_json(document | ({"thinking": [time.json for time in times]} if with_thinking else {}))
    elif any(row["games"] for row in document["items"]):
        if bracket:
            terminal.show(bracket_table(Bracket.from_json(bracket)))
        in_stages = tournament.conditions.format.in_stages
        terminal.show(reports.standings_table(Standings.from_json(document), in_stages=in_stages))
        terminal.say(f"To repeat: --seed {tournament.conditions.seed}", "dim")
        show_thinking(times)


def _show_one_game(tournament: LocalTournament, as_json: bool) -> None:
    conditions, (table, *others) = tournament.conditions, tournament.unplayed_tables()
    if others or tournament.most_games > conditions.format.match_games:
        raise click.UsageError(f"--show plays one game: name at most {len(table)} bots, or add seats.")
    game = tournament.play_one_game(table)
    if as_json:
        replay, faults = replay_json(game, table, 1, conditions.rules), map(asdict, game.faults)
        terminal.say_json({"seed": conditions.seed, **replay, "faults": list(faults)})
    else:
        names = [table[place].bot for place in game.seating]
        terminal.console().print(*narrate(game, conditions.rules, names), sep="\n", soft_wrap=True)
        terminal.say(f"To repeat: --seed {conditions.seed}", "dim")
