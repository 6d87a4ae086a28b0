"""Reading how long a tournament's entrants think. It is kept out of the standings, which a seed fixes."""

from dataclasses import dataclass

from eights.arena.records import Thinking
from eights_service.operations.context import Context
from eights_service.operations.tournaments.viewing import Entrant, Overview
from eights_service.store import thinking


@dataclass(frozen=True, slots=True)
class TimedEntrant:
    entrant: Entrant
    thinking: Thinking


def list_thinking(ctx: Context, overview: Overview) -> list[TimedEntrant]:
    """For the entrants that `describe` has shown a user, baselines too, in the order of entry."""
    with ctx.db.connection() as conn:
        found = thinking.of_entrants(conn, [each.id for each in overview.everyone])
    return [TimedEntrant(each, found[each.id]) for each in overview.everyone if each.id in found]
