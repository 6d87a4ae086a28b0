"""`eights schedule`."""

from typing import Any

import click

from eights.cli.common import reports, terminal
from eights.cli.common.options import json_option
from eights.cli.common.rule_options import rules_option, ruleset_name
from eights.cli.common.server import with_client
from eights.cli.common.times import read_time
from eights.cli.common.watching import watch_option, watch_tournament
from eights.client import Client, Forecast

_MAX_NAME = 200


@click.command()
@click.argument("entrants", nargs=-1)
@click.option("--name", help="Free text.  [default: the entrants' names]")
@click.option(
    "--format", type=click.Choice(["round_robin", "gauntlet", "duel"]), help="By default round_robin."
)
@click.option(
    "--baseline", "baselines", multiple=True, help="A bot that all play in a gauntlet; may be repeated."
)
@click.option("--games", "games_per_match", type=int, help="Games in each match.")
@click.option("--table-size", type=int, help="Seats at a table, 2 to 8.")
@click.option("--matches-per-entrant", type=int, help="Play this many balanced tables each, not every one.")
@click.option("--ruleset", type=ruleset_name, metavar="NAME", help="See `eights rulesets`.")
@rules_option
@click.option("--move-time-ms", type=int, help="The time for a move.")
@click.option("--time-bank-ms", type=int, help="A game's bank for overruns.")
@click.option("--open", is_flag=True, default=None, help="Let players enter their own bots until the start.")
@click.option(
    "--starts-at",
    "--deadline",
    type=read_time,
    metavar="TIME",
    help='The deadline, as in "2031-05-30 17:00" (local time), or +7d.',
)
@click.option("--entries-per-player", type=int, help="How many bots a player may enter.")
@click.option("--private", "visibility", flag_value="private", help="Players see only their own results.")
@click.option(
    "--allow",
    "allowed_kinds",
    type=click.Choice(["uploaded", "http"]),
    multiple=True,
    help="Admit only bots of this kind, and house bots.",
)
@click.option("--max-games", type=int, help="Where a duel gives up.")
@click.option("--margin", type=float, help="In a duel, a win rate this close to 0.5 is level.")
@click.option("--alpha", type=float, help="A duel's chance of a wrong verdict.")
@click.option("--seed", help="Any text, to repeat a tournament.")
@click.option("--dry-run", is_flag=True, help="Schedule nothing: say what it would take.")
@click.option("--expected-entrants", type=int, default=0, help="In a dry run, reckon with this many.")
@watch_option
@json_option
@with_client
def schedule(
    client: Client,
    entrants: tuple[str, ...],
    name: str | None,
    rule_options: dict[str, Any] | None,
    dry_run: bool,
    expected_entrants: int,
    watch: bool,
    as_json: bool,
    **settings: Any,
) -> None:
    """Schedule a tournament among bots on the server.

    An entrant is a bot's name, or mine@2 for a version. It starts now, unless it is --open or has a
    --starts-at. What you leave out has the server's default.

    \b
    Examples:
      eights schedule mine greedy counter --games 1000 --watch
      eights schedule mine@2 mine@1 --format duel --watch
      eights schedule --name "Lab 3" --open --private --allow uploaded \\
        --format gauntlet --baseline greedy --baseline counter --starts-at +14d
      eights schedule --open --dry-run --expected-entrants 25
    """
    settings["rules"] = rule_options
    options = {option: value for option, value in settings.items() if value not in (None, ())}
    if options.get("baselines"):
        options.setdefault("format", "gauntlet")
    if dry_run:
        _show_forecast(client.forecast(entrants, expected_entrants=expected_entrants, **options), as_json)
        return
    if expected_entrants:
        raise click.UsageError("--expected-entrants goes with --dry-run.")
    if not (name or entrants):
        raise click.UsageError("Name the entrants, or give an --open tournament a --name.")
    tournament = client.schedule(name or " vs ".join(entrants)[:_MAX_NAME], entrants, **options)
    if watch:
        terminal.note(f"Scheduled {tournament.id}. Ctrl-C stops the watching, not the tournament.", "dim")
        watch_tournament(client, tournament, as_json)
        return
    reports.show_tournament(tournament, as_json)
    if not as_json:
        if tournament.open:
            terminal.say(f"Players enter with: eights submit bot.py --tournament {tournament.id}")
        terminal.say(f"Follow it with: eights standings {tournament.id} --watch")


def _show_forecast(forecast: Forecast, as_json: bool) -> None:
    if as_json:
        terminal.say_json(forecast.json)
        return
    terminal.say(
        f"{terminal.count(forecast.matches, 'match', 'matches')}, {terminal.count(forecast.games, 'game')}, "
        f"about {forecast.calls_per_entrant:,} calls to each entrant, "
        f"about {terminal.duration(forecast.seconds)}. Nothing was scheduled."
    )
    if forecast.unmeasured:
        terminal.say(f"The pace of {terminal.count(forecast.unmeasured, 'bot')} is a guess.")
    if forecast.bots:
        rows = [(b, f"{b.games:,}", f"{b.calls:,}", terminal.duration(b.seconds)) for b in forecast.bots]
        terminal.show(terminal.table(("Bot", "Games", "Calls", "Time"), rows, numbers=("Games", "Calls")))
