"""`eights standings`."""

import sys
from collections.abc import Iterator

import click
from rich.console import Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar

from eights.cli import reports, terminal
from eights.cli.commands import exit_failed, json_option, with_client
from eights.client import Client, Standings, Tournament

_REFRESH_SECONDS = {"scheduled": 2.0, "running": 1.0}

watch_option = click.option(
    "--watch", is_flag=True, help="Follow it to its end. Exits with 1 if it fails or is cancelled."
)


@click.command()
@click.argument("tournament", required=False)
@watch_option
@json_option
@with_client
def standings(client: Client, tournament: str | None, watch: bool, as_json: bool) -> None:
    """Show a tournament's standings.

    TOURNAMENT is its id; by default the newest. "Could be" is the range of ranks that the intervals allow,
    and "Points" the mean final total.

    \b
    Examples:
      eights standings
      eights standings TOURNAMENT --watch
    """
    found = client.tournament(tournament) if tournament else next(client.tournaments(), None)
    if found is None:
        raise click.ClickException("There is no tournament yet. `eights schedule` makes one.")
    if watch:
        follow(client, found, as_json)
    else:
        _show(client, found, as_json)


def follow(client: Client, tournament: Tournament, as_json: bool) -> None:
    """Show the table live on a terminal, and in any case once at the end."""
    if sys.stdout.isatty() and not as_json:
        with Live(console=terminal.console(), auto_refresh=False, transient=True) as live:
            for state in _states(client, tournament):
                live.update(_picture(state, client.standings(state.id)), refresh=True)
    ended = client.tournament(tournament.id, wait=float("inf"))
    _show(client, ended, as_json)
    if ended.status != "finished":
        exit_failed()


def _states(client: Client, tournament: Tournament) -> Iterator[Tournament]:
    while tournament.status in _REFRESH_SECONDS:
        yield tournament
        tournament = client.tournament(tournament.id, wait=_REFRESH_SECONDS[tournament.status])


def _show(client: Client, tournament: Tournament, as_json: bool) -> None:
    table = client.standings(tournament.id)
    if as_json:
        terminal.say_json({"tournament": tournament.id, **table.json})
    else:
        terminal.show(_picture(tournament, table))


def _picture(tournament: Tournament, table: Standings) -> RenderableType:
    title = terminal.plain(tournament.name, "bold")
    parts: list[RenderableType] = [
        title + terminal.plain(f" ({tournament.id}): {reports.state_of(tournament)}")
    ]
    if tournament.status == "running" and sys.stdout.isatty():
        progress = tournament.progress
        parts += [ProgressBar(progress.games_total, progress.games_done, width=60), ""]
    return Group(*parts, reports.standings_table(table))
