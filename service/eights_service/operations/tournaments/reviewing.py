"""Looking over a proposal for what is allowed, but is unlikely to be meant."""

from collections.abc import Iterator

from eights.kinds import HOUSE
from eights_service.model.users import User
from eights_service.operations.access import require_user
from eights_service.operations.context import Context
from eights_service.operations.tournaments.scheduling import Draft, draft
from eights_service.operations.tournaments.terms import Proposal
from eights_service.store import tournaments


def review(ctx: Context, user: User | None, proposal: Proposal) -> list[str]:
    """Warnings, as sentences. Refuses what scheduling would refuse, and stores nothing."""
    with ctx.db.connection() as conn:
        new = draft(conn, ctx.settings.limits, require_user(user), proposal)
        due = new.terms.starts_at is not None and new.terms.starts_at <= tournaments.now(conn)
    return list(_warnings(new, due=due))


def _warnings(new: Draft, *, due: bool) -> Iterator[str]:
    terms = new.terms
    if terms.entrants_from:
        return
    if not terms.open:
        outcome = "nothing is played" if terms.format.is_ladder else "it will fail"
        for lack in new.headcount.shortage().values():
            yield f"{lack} It isn't open, so nobody can join, and {outcome} unless you add some."
    elif due and not terms.format.is_ladder:
        yield "It is open, but it starts at once, so nobody can join."
    elif terms.allowed_kinds == [HOUSE.public_name]:
        yield "It is open, but allows only house bots, so no player can join."
    elif terms.format.excess(new.headcount.entrants + 1):
        yield "It is open, but it is full already, so nobody can join."
