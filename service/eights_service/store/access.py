"""The SQL with which every list keeps to what its reader may see. `operations/access.py` has the rules."""

from dataclasses import asdict, dataclass


@dataclass(frozen=True, slots=True)
class Viewer:
    """Whoever reads, as the conditions below need them."""

    viewer_id: int | None
    viewer_is_admin: bool

    @property
    def values(self) -> dict[str, object]:
        """The parameters of those conditions."""
        return asdict(self)


MANAGES_BOT = "(%(viewer_is_admin)s OR b.owner_id = %(viewer_id)s)"
"""About the bot `b`."""

SEES_ALL_OF_TOURNAMENT = "(%(viewer_is_admin)s OR t.visibility = 'public' OR t.owner_id = %(viewer_id)s)"
"""About the tournament `t`."""

KNOWS_TOURNAMENT = f"""(
    {SEES_ALL_OF_TOURNAMENT} OR (t.open AND %(viewer_id)s::bigint IS NOT NULL)
    OR EXISTS (SELECT FROM entrants e JOIN bots b ON b.id = e.bot_id
               WHERE e.tournament_id = t.id AND b.owner_id = %(viewer_id)s)
)"""
"""A private tournament `t` is known to its entrants' owners too, and to any player if it is open."""
