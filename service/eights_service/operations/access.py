"""May this user do this to that? Every rule about who may do or see what stands here.

Operations `require` a permission. Pages ask `may`, to know what to offer. Lists are filtered for a `viewer`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar, overload

from eights.formats.terms import Terms
from eights_service.model.errors import Forbidden, Unauthorized
from eights_service.model.users import STAFF, User
from eights_service.operations.context import Context
from eights_service.store.access import Viewer
from eights_service.store.bots import Bot
from eights_service.store.entrants import Entrant
from eights_service.store.groups import Group, Reach
from eights_service.store.pins import NamedVersion
from eights_service.store.tournaments import Tournament

T = TypeVar("T", contravariant=True)

_SEND_A_TOKEN = "Send the header 'Authorization: Bearer <token>'."
_ADMINS_ONLY = "Only an admin may do this."
_STAFF_ONLY = "Only an admin, or the group's staff, may do this."


@dataclass(frozen=True)
class Permission(Generic[T]):
    rule: Callable[[User | None, T], bool]
    refusal: str = _ADMINS_ONLY
    """`{it}` stands for the thing."""
    field: str | None = None
    """The field of a request that asks for it, if one does."""


class Owned(Protocol):
    @property
    def owner_id(self) -> int | None: ...
    @property
    def team_id(self) -> int | None: ...


@overload
def may(user: User | None, permission: Permission[None]) -> bool: ...
@overload
def may(user: User | None, permission: Permission[T], thing: T) -> bool: ...
def may(user: User | None, permission: Permission[T], thing: T | None = None) -> bool:
    return permission.rule(user, thing)  # type: ignore[arg-type]


def require(user: User | None, permission: Permission[T], thing: T) -> None:
    if not may(user, permission, thing):
        raise Forbidden(permission.refusal.format(it=thing), field=permission.field)


def require_reader(ctx: Context, user: User | None) -> None:
    """For what is public, unless the server asks a token for everything."""
    if user is None and not ctx.settings.public_read:
        raise Unauthorized(f"This server shows nothing without a token. {_SEND_A_TOKEN}")


def require_user(user: User | None) -> User:
    if user is None:
        raise Unauthorized(f"This needs a token. {_SEND_A_TOKEN}")
    return user


def require_admin(user: User | None) -> User:
    user = require_user(user)
    require(user, ADMINISTER, None)
    return user


def viewer(user: User | None) -> Viewer:
    """For the store's lists."""
    if user is None:
        return Viewer(None, False)
    return Viewer(
        user.id,
        user.is_admin,
        viewer_groups=[each.group_id for each in user.memberships],
        viewer_runs=[each.group_id for each in user.memberships if each.role == STAFF],
        viewer_teams=[each.team_id for each in user.memberships if each.team_id],
    )


def owner_as_seen(user: User | None, tournament: Tournament, entrant: Entrant) -> str | None:
    """An entrant's owner by name for themselves and their staff, and for all others as they have chosen."""
    known = _runs(user, tournament.group) or (user is not None and user.id == entrant.owner_id)
    return entrant.owner_name if known else entrant.owner


def gains_rights(before: User, after: User) -> bool:
    """Whether a change gives an account rights beyond any group."""
    return (after.is_admin and not before.is_admin) or (before.private and not after.private)


def final_would_show(source: Terms, final: Terms) -> str | None:
    """The final's setting, if any, by which its entrants would tell outsiders of the source's results."""
    if source.visibility == "private" and final.visibility != "private":
        return "visibility"
    is_for_all = source.group is None and source.visibility != "private"
    is_for_its_host = final.group is None and final.visibility == "private"
    return None if is_for_all or is_for_its_host or final.group == source.group else "group"


def _is_admin(user: User | None, _: object = None) -> bool:
    return user is not None and user.is_admin


def _runs(user: User | None, *group_ids: str | None) -> bool:
    """Whether the user is an admin, or staff in any of these groups."""
    return user is not None and (
        user.is_admin or any(each.role == STAFF and each.group_id in group_ids for each in user.memberships)
    )


def _runs_any(user: User | None, _: object = None) -> bool:
    return user is not None and _runs(user, *(each.group_id for each in user.memberships))


def _is_in(user: User | None, *group_ids: str | None) -> bool:
    return user is not None and (user.is_admin or any(map(user.membership, group_ids)))


def _owns(user: User | None, bot: Owned) -> bool:
    return user is not None and (
        user.id == bot.owner_id
        or (bot.team_id is not None and any(each.team_id == bot.team_id for each in user.memberships))
    )


def _is_own_entry(user: User | None, entrant: Entrant) -> bool:
    """One that has closed stays with those who get its mark, whoever has the bot now."""
    if entrant.credited_ids:
        return user is not None and user.id in entrant.credited_ids
    return _owns(user, entrant)


def _manages_bot(user: User | None, bot: Owned) -> bool:
    return _is_admin(user) or _owns(user, bot)


def _enters(user: User | None, pair: tuple[Terms, NamedVersion]) -> bool:
    terms, bot = pair
    as_staff = terms.group in bot.made_for_groups and _runs(user, terms.group)
    return bot.owner_id is None or _manages_bot(user, bot) or as_staff


def _runs_tournament(user: User | None, terms: Terms) -> bool:
    return _runs(user, terms.group)


def _manages(user: User | None, tournament: Tournament) -> bool:
    """In a group it is its present staff's, whoever scheduled it."""
    scheduled_it = user is not None and tournament.group is None and user.id == tournament.owner_id
    return scheduled_it or _runs(user, tournament.group)


def _joins(user: User | None, tournament: Tournament) -> bool:
    if user is None or _manages(user, tournament):
        return user is not None
    membership = user.membership(tournament.group)
    return tournament.open and (tournament.group is None or not (membership is None or membership.archived))


def _sees_all(user: User | None, tournament: Tournament) -> bool:
    is_for_user = tournament.group is None or _is_in(user, tournament.group)
    return (tournament.visibility == "public" and is_for_user) or _manages(user, tournament)


def _acts_as(user: User | None, reach: Reach) -> bool:
    within = (
        not reach.beyond_groups and bool(reach.groups) and all(_runs(user, each) for each in reach.groups)
    )
    return _is_admin(user) or within


# The server

ADMINISTER: Permission[None] = Permission(_is_admin)
"""The server's users, rosters and invites, and making groups."""
RUN_A_GROUP: Permission[None] = Permission(_runs_any)
EXCEED_PLAYER_LIMITS: Permission[None] = Permission(_is_admin)
"""Quotas and the request rate."""

# An account, by where it has rights

TAKE_OVER: Permission[Reach] = Permission(
    _acts_as, "This account has rights outside your groups, so only an admin may do this."
)
"""Anything that lets one act as its user or changes who they are: a token, a link, an email, a name."""

# An account, by its own user

RECOVER_BY_MAIL: Permission[None] = Permission(lambda user, _: not _is_admin(user))
"""Getting a link that anyone may ask for, by their email."""
BE_RENEWED_IN_BULK: Permission[None] = Permission(lambda user, _: not _is_admin(user))
"""Having their token replaced by a roster, which must not lock out those who run the server."""

# A group

SEE_GROUP: Permission[Group] = Permission(lambda user, group: _is_in(user, group.id))
RUN_GROUP: Permission[Group] = Permission(lambda user, group: _runs(user, group.id), _STAFF_ONLY)
"""Its settings, members, teams, roster, invites and tournaments."""
FORM_TEAM: Permission[Group] = Permission(
    lambda user, group: group.students_form_teams and _is_in(user, group.id),
    "In this group the staff make the teams.",
)

# A bot, or an entrant for its bot

OWN_BOT: Permission[Owned] = Permission(_owns, "'{it.name}' is not your bot.")
"""Submitting its next version."""
MANAGE_BOT: Permission[Owned] = Permission(_manages_bot, "'{it.name}' is not your bot.")
"""Changing it, and seeing its endpoint."""
SEE_BOT: Permission[Bot] = Permission(
    lambda user, bot: (
        not bot.hidden or _manages_bot(user, bot) or _is_in(user, *bot.entered_in, *bot.made_for)
    )
)
READ_BOT: Permission[Bot] = Permission(
    lambda user, bot: _manages_bot(user, bot) or _runs(user, *bot.entered_in), "'{it.name}' is not your bot."
)
"""Its source, logs and faults. Staff get only those that bear on their group's tournaments."""
READ_OUTPUT: Permission[Bot] = Permission(
    lambda user, bot: may(user, READ_BOT, bot) or (user is not None and user.id in bot.credited_ids),
    READ_BOT.refusal,
)
"""Its logs and faults alone. Someone who has left its team keeps those of the entries they are marked on."""
OPEN_TO_PRACTICE: Permission[Bot] = READ_BOT
"""Letting others play against it in person."""
KNOW_OWNER: Permission[Bot] = Permission(
    lambda user, bot: _runs(user, *bot.owners_groups) or (user is not None and user.id == bot.owner_id)
)
"""By their own name, and not only by the one that they have chosen."""
ENTER_BOT: Permission[tuple[Terms, NamedVersion]] = Permission(_enters)

# A tournament that is being scheduled or changed, by its terms

OPEN_ENTRIES: Permission[Terms | None] = Permission(
    lambda user, terms: _runs_any(user) if terms is None else _runs(user, terms.group),
    "Only an admin may schedule an open tournament, or a group's staff one for their group.",
    field="open",
)
"""With no terms, whether there are any under which the user may."""
SCHEDULE_PUBLIC: Permission[Terms] = Permission(
    lambda user, terms: terms.group is not None or _is_admin(user) or not (user and user.private)
)
"""A hidden user's own tournament would show them and their bots to outsiders."""
SCHEDULE_LARGE: Permission[Terms] = Permission(lambda user, terms: _runs(user, terms.group) or terms.open)
"""The server's limits on size, not a player's. Whoever opened a tournament has agreed to all who join it."""

# A tournament

MANAGE_TOURNAMENT: Permission[Tournament] = Permission(
    _manages, "Only an admin, or whoever scheduled this tournament, may do that."
)
"""Changing, starting and cancelling it, and choosing its entrants."""
JOIN: Permission[Tournament] = Permission(
    _joins,
    "This tournament is not open: only whoever scheduled it may enter bots.",
)
SEE_ALL: Permission[Tournament] = Permission(
    _sees_all,
    "This tournament is private: a player sees only their own results, faults and logs. "
    "To study a bot's losses, play it on other cards with `eights play --export`.",
)
"""Without it a user sees the terms, the progress and their own entrants, and no match, game or seed."""
SEE_UNREVEALED: Permission[Tournament] = Permission(_manages, "The host has not revealed these results yet.")
SEE_CARDS_EARLY: Permission[Tournament] = Permission(
    _manages, "Someone has a later deadline, and until then nobody sees the games."
)
RULE: Permission[Tournament] = Permission(_runs_tournament, _STAFF_ONLY)
"""Disqualifying, reinstating, redealing and adding late work."""
MARK: Permission[Tournament] = Permission(_runs_tournament, _STAFF_ONLY)
"""The gradebook, the sources, extensions, and releasing games."""
RETRY: Permission[Tournament] = Permission(_runs_tournament, _STAFF_ONLY)
DELETE_TOURNAMENT: Permission[Tournament] = MANAGE_TOURNAMENT

# An entrant, with its tournament

SEE_ENTRANT: Permission[tuple[Tournament, Entrant]] = Permission(
    lambda user, pair: _sees_all(user, pair[0]) or _is_own_entry(user, pair[1])
)
WITHDRAW: Permission[tuple[Tournament, Entrant]] = Permission(
    lambda user, pair: _manages(user, pair[0]) or (_joins(user, pair[0]) and _owns(user, pair[1])),
    "A player may only take their own bots out, and only from an open tournament.",
)
