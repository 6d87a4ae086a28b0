"""Shows a server's standings, once or live until the tournament ends."""

import sys
from collections.abc import Iterator

import click
from rich.console import Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar

from eights.cli.common import reports, terminal
from eights.cli.common.exit_codes import exit_failed
from eights.cli.common.thinking import show_thinking
from eights.client import ApiError, Client, Standings, ThinkingTime, Tournament

_REFRESH_SECONDS = {"scheduled": 2.0, "running": 1.0}
watch_option = click.option(
    "--watch", is_flag=True, help="Follow it to its end. Exits with 1 if it fails or is cancelled."
)


def show_or_watch(client: Client, tournament: Tournament, watch: bool, as_json: bool, news: str = "") -> None:
    """For a command that sets a tournament going, and has `watch_option`."""
    if watch:
        watch_tournament(client, tournament, as_json)
    else:
        reports.show_tournament(tournament, as_json, news)


def watch_tournament(
    client: Client, tournament: Tournament, as_json: bool, *, with_thinking: bool = False
) -> None:
    """Show the standings live on a terminal, and in any case once at the end."""
    if sys.stdout.isatty() and not as_json:
        with Live(console=terminal.console(), auto_refresh=False, transient=True) as live:
            for state in _states(client, tournament):
                live.update(_render(state, client.standings(state.id)), refresh=True)
    ended = client.tournament(tournament.id, wait=float("inf"))
    show_standings(client, ended, as_json, with_thinking=with_thinking)
    if ended.status != "finished":
        exit_failed()


def show_standings(
    client: Client, tournament: Tournament, as_json: bool, *, with_thinking: bool = False
) -> None:
    standings = client.standings(tournament.id)
    if as_json:
        more = {"thinking": [time.json for time in _thinking(client, tournament)]} if with_thinking else {}
        terminal.say_json({"tournament": tournament.id, **standings.json, **more})
    else:
        terminal.show(_render(tournament, standings))
        show_thinking(_thinking(client, tournament))


def _thinking(client: Client, tournament: Tournament) -> list[ThinkingTime]:
    try:
        return list(client.thinking(tournament.id))
    except ApiError:  # An earlier release keeps none, and hidden results hide them too.
        return []


def _states(client: Client, tournament: Tournament) -> Iterator[Tournament]:
    while tournament.status in _REFRESH_SECONDS:
        yield tournament
        tournament = client.tournament(tournament.id, wait=_REFRESH_SECONDS[tournament.status])


def _render(tournament: Tournament, standings: Standings) -> RenderableType:
    title = terminal.plain(tournament.name, "bold")
    parts: list[RenderableType] = [
        title + terminal.plain(f" ({tournament.id}): {reports.state_of(tournament)}")
    ]
    if tournament.status == "running" and not tournament.caught_up and sys.stdout.isatty():
        progress = tournament.progress
        parts += [ProgressBar(progress.games_total, progress.games_done, width=60), ""]
    return Group(*parts, reports.standings_table(standings, in_stages=reports.has_stages(tournament)))
