"""What a form offers a user to choose from. The operations judge what is chosen."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

from eights.kinds import KINDS
from eights_service.http.serving import current_context
from eights_service.model.paging import MAX_PAGE_SIZE, Page, Paging
from eights_service.model.users import User
from eights_service.operations.access import JOIN, MANAGE_TOURNAMENT, may
from eights_service.operations.bots.catalog import Bot, list_bots
from eights_service.operations.tournaments.viewing import Overview, Tournament, list_visible

T = TypeVar("T")


def every_item(read_page: Callable[[Paging], Page[T]]) -> Iterator[T]:
    """The whole of a list, however many pages it has."""
    page = read_page(Paging(MAX_PAGE_SIZE))
    yield from page.items
    while page.cursor is not None:
        page = read_page(Paging(MAX_PAGE_SIZE, page.cursor))
        yield from page.items


def own_bots(user: User) -> list[Bot]:
    return list(every_item(partial(list_bots, current_context(), user, owner=user.name)))


def enterable_bots(user: User) -> list[Bot]:
    return list(every_item(partial(list_bots, current_context(), user, enterable=True)))


def bots_to_join_with(user: User, overview: Overview) -> list[Bot]:
    tournament, entered = overview.tournament, {each.bot_id for each in overview.everyone}
    bots = enterable_bots(user) if may(user, MANAGE_TOURNAMENT, tournament) else own_bots(user)
    return [
        bot
        for bot in bots
        if bot.id not in entered and KINDS[bot.kind].public_name in tournament.allowed_kinds
    ]


def joinable_tournaments(user: User) -> list[Tournament]:
    unfinished = every_item(partial(list_visible, current_context(), user, statuses=["scheduled", "running"]))
    upcoming = (each.tournament for each in unfinished)
    return [each for each in upcoming if each.takes_entries and may(user, JOIN, each)]
