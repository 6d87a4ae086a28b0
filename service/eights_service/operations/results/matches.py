"""How each entrant did in one match."""

from dataclasses import dataclass

from eights.ranking.rates import Wins
from eights.ranking.tallies import SHARES, EntrantTally, spread
from eights_service.operations.context import Context
from eights_service.operations.tournaments.viewing import Entrant, SeatedMatch
from eights_service.store import matches, tallies


@dataclass(frozen=True, slots=True)
class MatchResult:
    entrant: Entrant
    wins: float
    win_rate: float
    win_rate_interval: tuple[float, float]
    mean_points: float
    faults: int


def results_of_match(ctx: Context, seated: SeatedMatch) -> list[MatchResult]:
    """By place at the table, for a match that `get_match` has just given. Empty until it has games."""
    with ctx.db.transaction() as conn:
        tallies.read_at_one_moment(conn)
        match = matches.get(conn, seated.match.id)
        if match is None or not match.deals_done:
            return []
        tally = tallies.of_matches(conn, [match])[match.id]
    seats = len(tally.entrants)
    return [_result(each, own, seats) for each, own in zip(seated.entrants, tally.entrants, strict=False)]


def _result(entrant: Entrant, tally: EntrantTally, seats: int) -> MatchResult:
    wins = Wins.none(seats, (1,))
    wins.add(0, 1, tally.deals, tally.shares, spread(tally))
    low, high = (float(end[0]) for end in wins.interval())
    mean_points = tally.points / (tally.deals * seats)
    return MatchResult(
        entrant, tally.shares / SHARES, float(wins.rate[0]), (low, high), mean_points, tally.faults
    )
