"""A small tournament among the house bots, so that a new server has something to show."""

from eights.bots.house import HOUSE_BOTS
from eights_service.operations.context import Context
from eights_service.operations.setup import ADMIN_NAME
from eights_service.operations.tournaments import scheduling
from eights_service.store import users

_GAMES_PER_MATCH = 100
# It thinks hundreds of times longer than the others, and would hold up the first tournament of one's own.
_SLOW_BOT = "montecarlo"


def schedule_demo(ctx: Context) -> str:
    """Gives the tournament's id. Raises Invalid if the server's limits are too low even for this."""
    with ctx.db.connection() as conn:
        admin = users.find_by_name(conn, ADMIN_NAME)
    entrants = [name for name in HOUSE_BOTS if name != _SLOW_BOT]
    return scheduling.create(
        ctx,
        admin,
        {"name": "Demo: the house bots", "entrants": entrants, "games_per_match": _GAMES_PER_MATCH},
    )
