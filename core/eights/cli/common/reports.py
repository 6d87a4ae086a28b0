"""Things that more than one command shows: an admission, a position, standings and a tournament's state."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from rich.console import Group, RenderableType
from rich.text import Text

from eights.cli.common import terminal
from eights.cli.common.exit_codes import exit_failed
from eights.client import Client, Standing, Standings, Tournament
from eights.formats import FORMATS

_STATUS_STYLES = {"ready": "green", "finished": "green", "rejected": "red", "failed": "red"}
_HEADINGS = ("Rank", "Bot", "Wins", "95% interval", "Could be", "Rating", "Points", "Games", "Faults")


def style_of(status: str) -> str:
    return _STATUS_STYLES.get(status, "")


def show_admission(
    bot: str,
    status: str,
    rejection: str | None,
    warnings: Iterable[str],
    say: Callable[[str, str], None] = terminal.say,
) -> None:
    say(f"{bot} is {status}.", f"bold {style_of(status)}")
    if rejection:
        say(rejection, "")
    for warning in warnings:
        say(f"Warning: {warning}", "yellow")


def point_to_log(client: Client, version: str, tournament: str | None = None) -> None:
    """If that version printed anything in the tournament, or with none in admission."""
    if any(entry.tournament == tournament for entry in client.logs(version)):
        where = f" --tournament {tournament}" if tournament else ""
        terminal.say(f"What it printed: eights logs {version}{where}", "dim")


def position(view: Mapping[str, Any]) -> str:
    """What a person needs of a view to see what the bot was facing."""
    owing = f", owing {view['debt']}" if view["debt"] else ""
    return (
        f"  Round {view['round']}, seat {view['seat']}, on {view['top_card']}, "
        f"following {view['suit'] or 'any suit'}{owing}\n"
        f"  Hand:        {' '.join(view['hand'])}\n"
        f"  Legal moves: {' '.join(view['legal_moves'])}\n"
        f"  Hand sizes:  {' '.join(map(str, view['hand_sizes']))}, and {view['stock_size']} in the stock"
    )


def state_of(tournament: Tournament) -> str:
    """A tournament's status and progress, in a few words."""
    progress = tournament.progress
    if tournament.status == "scheduled":
        start = (
            f"starts {terminal.local_time(tournament.starts_at)}" if tournament.starts_at else "not started"
        )
        state = f"open, {start}" if tournament.open else start
    elif tournament.status == "running" and tournament.caught_up:
        state = f"running, caught up, {terminal.count(progress.games_done, 'game')}"
    elif tournament.status == "finished":
        state = f"finished, {terminal.count(progress.games_done, 'game')}"
    else:
        left = f", about {terminal.duration(progress.seconds_left)} left" if progress.seconds_left else ""
        state = f"{tournament.status}, {progress.games_done:,} of {progress.games_total:,} games{left}"
    if tournament.ends_at and tournament.status in ("scheduled", "running"):
        state += f", ends {terminal.local_time(tournament.ends_at)}"
    return f"{state}: {tournament.reason}" if tournament.reason else state


def headline(tournament: Tournament) -> str:
    return f"{tournament.name} ({tournament.id}): {state_of(tournament)}"


def has_stages(tournament: Tournament) -> bool:
    """False for a format that is newer than this command."""
    return tournament.format in FORMATS and FORMATS[tournament.format].in_stages


def standings_table(standings: Standings, *, in_stages: bool = False) -> RenderableType:
    """The table, and under it what is settled and who was left out."""
    numbers = [heading for heading in _HEADINGS if heading != "Bot"]
    table = terminal.table(_HEADINGS, (_row(row, in_stages) for row in standings.items), numbers=numbers)
    remarks = [terminal.plain(remark) for remark in _remarks(standings, in_stages)]
    return Group(table if standings.items else terminal.plain("No entrants to show."), *remarks)


def _row(row: Standing, in_stages: bool) -> tuple[object, ...]:
    if not row.games:
        return (row.rank if in_stages else None, row, None, None, None, None, None, 0, None)
    (low, high), (best, worst) = row.win_rate_interval, row.rank_range
    return (
        _rank(row),
        f"{row}*" if row.catching_up else row,
        f"{row.win_rate:.1%}",
        f"{low * 100:.1f}-{high:.1%}",
        best if best == worst else f"{best}-{worst}",
        f"{row.rating:.0f}",
        f"{row.mean_points:.1f}",
        f"{row.games:,}",
        terminal.plain(f"{row.fault_count:,}", "red" if row.fault_count else ""),
    )


def _rank(row: Standing) -> Text:
    """In a ladder, after how many places it has just gained or lost."""
    gained = (row.previous_rank or row.rank) - row.rank
    move = terminal.plain(f"({gained:+}) " if gained else "", "green" if gained > 0 else "red")
    return Text.assemble(move, str(row.rank))


def _remarks(standings: Standings, in_stages: bool) -> Iterator[str]:
    for row in standings.items:
        if newest := row.catching_up:
            played = f"{newest.games_done:,} of {newest.games_total:,} games"
            yield f"* {row.bot}@{newest.version} has played {played}."
    verdict, first_place = standings.verdict, standings.first_place
    if verdict and verdict.winner:
        yield f"Verdict: {verdict.winner} is the better bot."
    elif verdict and verdict.outcome == "level":
        yield "Verdict: the two are level, to within the margin."
    elif verdict and standings.final:
        yield "No verdict: the games ended before the test had decided."
    elif first_place and first_place.settled:
        yield "First place is settled."
    elif first_place and in_stages:
        yield "The final was within luck."
    elif first_place and first_place.more_games:
        yield f"First place is not settled. About {first_place.more_games:,} more games would tell."
    elif first_place:
        yield "First place is not settled: the leaders are level."
    for ruling, entrants in (
        ("Excluded", standings.excluded),
        ("Disqualified", standings.disqualified),
        ("Played again", standings.redeals),
    ):
        for entrant in entrants:
            yield f"{ruling}: {entrant}. {entrant.reason}"


def show_tournament(tournament: Tournament, as_json: bool, news: str = "") -> None:
    """Say where a tournament stands, after any news. One that has failed is the command's failure."""
    if as_json:
        terminal.say_json(tournament.json)
    else:
        terminal.say(f"{news} {headline(tournament)}".lstrip())
    if tournament.status == "failed":
        exit_failed()
