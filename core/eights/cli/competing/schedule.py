"""`eights schedule`."""

from typing import Any

import click

from eights.cli.common import reports, terminal
from eights.cli.common.groups import group_id
from eights.cli.common.options import json_option
from eights.cli.common.server import with_client
from eights.cli.common.settings import (
    baseline_option,
    chosen_settings,
    deadline_option,
    setting_options,
    top_option,
)
from eights.cli.common.watching import watch_option, watch_tournament
from eights.client import Client, Forecast
from eights.formats.terms import SETTINGS

_MAX_NAME = 200


@click.command()
@click.argument("entrants", nargs=-1)
@baseline_option
@setting_options(SETTINGS)
@top_option
@deadline_option
@click.option("--dry-run", is_flag=True, help="Schedule nothing: say what it would take.")
@click.option("--expected-entrants", type=int, default=0, help="In a dry run, reckon with this many.")
@watch_option
@json_option
@with_client
def schedule(
    client: Client,
    entrants: tuple[str, ...],
    name: str | None,
    dry_run: bool,
    expected_entrants: int,
    watch: bool,
    as_json: bool,
    **settings: Any,
) -> None:
    """Schedule a tournament among bots on the server.

    An entrant is a bot's name, or mine@2 for a version. It starts now, unless it is --open or has a
    --starts-at. A --ladder plays as versions arrive.

    \b
    Examples:
      eights schedule mine greedy counter --games 1000 --watch
      eights schedule mine@2 mine@1 --format duel --watch
      eights schedule --name "Lab 3" --open --private --allow uploaded \\
        --format gauntlet --baseline greedy --baseline counter --starts-at +14d
      eights schedule --name "Hack night" --open --ladder --ends-at +4h
      eights schedule --format knockout --from TOURNAMENT --top 8 --hide-results
      eights schedule --open --dry-run --expected-entrants 25
    """
    options = chosen_settings({**settings, "group": group_id(client, settings["group"])})
    if dry_run:
        _show_forecast(client.forecast(entrants, expected_entrants=expected_entrants, **options), as_json)
        return
    if expected_entrants:
        raise click.UsageError("--expected-entrants goes with --dry-run.")
    tournament = client.schedule(
        name or _default_name(client, entrants, options)[:_MAX_NAME], entrants, **options
    )
    if watch:
        terminal.note(f"Scheduled {tournament.id}. Ctrl-C stops the watching, not the tournament.", "dim")
        watch_tournament(client, tournament, as_json)
        return
    reports.show_tournament(tournament, as_json)
    if not as_json:
        if tournament.open:
            terminal.say(f"Players enter with: eights submit bot.py --tournament {tournament.id}")
        if tournament.hide_results:
            terminal.say(f"Reveal each result with: eights reveal {tournament.id}")
        else:
            terminal.say(f"Follow it with: eights standings {tournament.id} --watch")
        if tournament.ladder or reports.has_stages(tournament):
            terminal.say(f"For the room: {client.url}/tournaments/{tournament.id}/projector")


def _default_name(client: Client, entrants: tuple[str, ...], options: dict[str, Any]) -> str:
    if earlier := options.get("entrants_from"):
        return f"Final of {client.tournament(earlier['tournament']).name}"
    if not entrants:
        raise click.UsageError("Name the entrants, or give an --open tournament a --name.")
    return " vs ".join(entrants)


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
