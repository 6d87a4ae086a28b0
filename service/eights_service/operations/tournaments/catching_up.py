"""How a ladder's rows are shown while their newest versions play."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from eights.ranking.names import EntrantName
from eights.ranking.standings import Standing, Standings
from eights_service.operations.tournaments.sizes import Headcount
from eights_service.store import ladders
from eights_service.store.database import Connection
from eights_service.store.entrants import Entrant
from eights_service.store.tournaments import Tournament


@dataclass(frozen=True, slots=True)
class CatchingUp:
    version: int | None
    """The one that is playing, or that waits to."""
    games_done: int
    games_total: int
    earlier_games: int
    """How many of the row's games are not yet this version's."""

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__}


def read_catching_up(
    conn: Connection, ladder: Tournament, everyone: Sequence[Entrant]
) -> dict[EntrantName, CatchingUp]:
    """For the entrants that the ladder is waiting on, and not for their opponents."""
    playing = [each for each in everyone if each.plays]
    seats, total = ladder.table_size, Headcount.of(ladder.format, playing).size.entrant_games
    backlogs = ladders.backlogs(conn, ladder.id)
    states = (
        {each.entrant_id: each for each in ladders.entry_states(conn, ladder.id)} if ladder.following else {}
    )
    found = {}
    for entrant in playing:
        state, backlog = states.get(entrant.id), backlogs.get(entrant.id)
        if state and state.admitted_id not in (None, state.followed_version_id):
            found[entrant.name] = CatchingUp(state.admitted, 0, total, earlier_games=total)
        elif backlog and backlog.is_cause:
            done = max(total - backlog.deals_left * seats, 0)
            found[entrant.name] = CatchingUp(entrant.version, done, total, backlog.deals_stood_in * seats)
    return found


def too_early_to_rank(standings: Standings, catching_up: Mapping[EntrantName, CatchingUp]) -> list[Standing]:
    """The newcomers that have fewer than half as many games as the fullest row."""
    most = max((row.games for row in standings.items), default=0)
    return [row for row in standings.items if row.name in catching_up and 2 * row.games < most]


def hold_back_newcomers(standings: Standings, catching_up: Mapping[EntrantName, CatchingUp]) -> Standings:
    """They share last place, so that nobody leads on the strength of one match."""
    if not (early := too_early_to_rank(standings, catching_up)):
        return standings
    held, size = {row.name for row in early}, len(standings.items)
    ranks: dict[int, int] = {}
    rows = []
    for place, row in enumerate((row for row in standings.items if row.name not in held), 1):
        rank, (best, worst) = ranks.setdefault(row.rank, place), row.rank_range
        rows.append(replace(row, rank=rank, rank_range=(min(best, rank), worst)))
    last = len(rows) + 1
    rows += [replace(row, rank=last, rank_range=(1, size), tie_break=None) for row in early]
    return replace(standings, items=tuple(rows))
