"""Which bot a user means when a submission names none."""

from eights_service.model.names import bot_name_from
from eights_service.model.users import Membership, User
from eights_service.operations.access import OWN_BOT, may
from eights_service.operations.context import Context
from eights_service.store import entrants, teams, tournaments
from eights_service.store.database import Connection


def default_bot_name(ctx: Context, user: User, tournament_id: str | None = None) -> str:
    with ctx.db.connection() as conn:
        return default_name(conn, user, tournament_id)


def default_name(conn: Connection, user: User, tournament_id: str | None) -> str:
    """Their entry in the tournament; else their team's or their own name in its group; else their name."""
    tournament = tournaments.get(conn, tournament_id) if tournament_id else None
    if tournament:
        everyone = entrants.of_tournament(conn, tournament.id)
        entered = {each.bot for each in everyone if may(user, OWN_BOT, each) and not each.baseline}
        if len(entered) == 1:
            return entered.pop()
    member = user.membership(tournament.group) if tournament else present_group(user)
    if member:
        return teams.default_bot_name(conn, member.group_id, user.id)
    return bot_name_from(user.shown_name)


def present_group(user: User) -> Membership | None:
    """The group that a submission with no tournament is for, if there is no doubt."""
    present = [each for each in user.memberships if not each.archived]
    return present[0] if len(present) == 1 else None
