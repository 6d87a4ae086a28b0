"""What a form offers a user to choose from. The operations judge what is chosen."""

from eights_service.http.serving import current_context
from eights_service.model.paging import MAX_PAGE_SIZE, Paging
from eights_service.model.users import User
from eights_service.operations.bots.catalog import HOUSE, Bot, list_bots
from eights_service.operations.tournaments.viewing import Overview, Tournament, list_visible, manages

_ALL = Paging(MAX_PAGE_SIZE)


def own_bots(user: User) -> list[Bot]:
    return list(list_bots(current_context(), user, _ALL, owner=user.name).items)


def enterable_bots(user: User, *, house: bool) -> list[Bot]:
    """The user's own, with the house bots if asked; for an admin, everybody's."""
    ctx = current_context()
    if user.is_admin:
        return list(list_bots(ctx, user, _ALL).items)
    return own_bots(user) + list(list_bots(ctx, user, _ALL, kind=HOUSE).items if house else ())


def bots_to_join_with(user: User, overview: Overview) -> list[Bot]:
    tournament, entered = overview.tournament, {each.bot_id for each in overview.everyone}
    candidates = enterable_bots(user, house=manages(user, tournament))
    return [bot for bot in candidates if bot.id not in entered and bot.kind in tournament.allowed_kinds]


def joinable_tournaments(user: User) -> list[Tournament]:
    upcoming = (
        each.tournament for each in list_visible(current_context(), user, Paging(), ["scheduled"]).items
    )
    return [each for each in upcoming if not each.due and (each.open or manages(user, each))]
