"""A knockout's bracket, and revealing it one pairing at a time."""

from dataclasses import dataclass

from eights.formats.bracket import Pairing, Stage
from eights.formats.knockout import Knockout
from eights.formats.shown_bracket import ShownStage, shown_stages
from eights_service.model.errors import Conflict, Invalid
from eights_service.model.users import User
from eights_service.operations.access import MANAGE_TOURNAMENT, SEE_ALL
from eights_service.operations.context import Context
from eights_service.operations.results.reports import results_of
from eights_service.operations.tournaments.ranking import Ranking, read_ranking
from eights_service.operations.tournaments.viewing import get_permitted, lock_permitted, sees_results
from eights_service.store import entrants, tournaments
from eights_service.store.tournaments import Tournament


@dataclass(frozen=True, slots=True)
class Bracket:
    tournament: Tournament
    stages: list[ShownStage]
    revealed: int
    to_reveal: int
    """How many pairings the host has revealed, and how many are left."""


def get_bracket(ctx: Context, user: User | None, tournament_id: str, *, as_revealed: bool = False) -> Bracket:
    """`as_revealed` shows only what the host has revealed, as others see it where the results are hidden."""
    tournament = get_permitted(ctx, user, SEE_ALL, tournament_id)
    _knockout(tournament)
    ranking = results_of(ctx, tournament).ranking
    tournament = ranking.tournament
    full_view = sees_results(user, tournament)
    masked = (as_revealed or not full_view) and not tournament.all_revealed
    stages = _stages(ranking, tournament.revealed if masked else None)
    shown = shown_stages(stages, ranking.lineup, ranking.match_ids if full_view else {})
    return Bracket(tournament, shown, tournament.revealed, len(_numbered(stages)) - tournament.revealed)


def reveal(
    ctx: Context, user: User | None, tournament_id: str, *, count: int | None = None, everything: bool = False
) -> None:
    """Reveals the next pairing, the first `count` and no more, or all, even those still to be played."""
    with ctx.db.transaction() as conn:
        tournament = lock_permitted(conn, user, MANAGE_TOURNAMENT, tournament_id)
        _knockout(tournament)
        if tournament.started_at is None:
            raise Conflict("The knockout has not started.")
        ranking = read_ranking(conn, tournament, entrants.of_tournament(conn, tournament.id))
        pairings = _numbered(_stages(ranking, None))
        if everything:
            count = len(pairings)
        elif count is None:
            count = min(tournament.revealed + 1, len(pairings))
        elif count > len(pairings):
            raise Invalid({"count": f"It has {len(pairings)} pairings to reveal."})
        if not everything and not all(each.decided_by for each in pairings[tournament.revealed : count]):
            raise Conflict("That pairing is still being played. Try again in a moment.")
        tournaments.set_revealed(conn, tournament.id, count, everything=count == len(pairings))
    ctx.wake("play")


def _knockout(tournament: Tournament) -> Knockout:
    if not isinstance(tournament.format, Knockout):
        raise Conflict(f"Only a knockout has a bracket, and the format is {tournament.format.name}.")
    return tournament.format


def _stages(ranking: Ranking, revealed: int | None) -> list[Stage]:
    """Before the start it is the bracket as it would be, unless the seeding has yet to be drawn."""
    tournament = ranking.tournament
    if tournament.started_at is None and tournament.open:
        return []
    return _knockout(tournament).bracket(ranking.lineup, ranking.results, revealed)


def _numbered(stages: list[Stage]) -> list[Pairing]:
    return [pairing for stage in stages for pairing in stage.pairings if pairing.number]
