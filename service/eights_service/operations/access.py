"""May this user do this to that? Every rule about who may do or see what stands here.

Operations `require` a permission. Pages ask `may`, to know what to offer. Lists are filtered for a `viewer`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar, overload

from eights.formats.terms import Terms
from eights_service.model.errors import Forbidden, Unauthorized
from eights_service.model.users import User
from eights_service.operations.context import Context
from eights_service.store.access import Viewer
from eights_service.store.entrants import Entrant
from eights_service.store.tournaments import Tournament

T = TypeVar("T", contravariant=True)

_SEND_A_TOKEN = "Send the header 'Authorization: Bearer <token>'."
_ADMINS_ONLY = "Only an admin may do this."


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
    return Viewer(user.id if user else None, _is_admin(user))


def _is_admin(user: User | None, _: object = None) -> bool:
    return user is not None and user.is_admin


def _owns(user: User | None, thing: Owned) -> bool:
    return user is not None and user.id == thing.owner_id


def _manages(user: User | None, thing: Owned) -> bool:
    return _is_admin(user) or _owns(user, thing)


def _sees_all(user: User | None, tournament: Tournament) -> bool:
    return tournament.visibility == "public" or _manages(user, tournament)


# The server

ADMINISTER: Permission[None] = Permission(_is_admin)
"""Users, their tokens, rosters and invites."""
EXCEED_PLAYER_LIMITS: Permission[None] = Permission(_is_admin)
"""Quotas and the request rate."""

# A bot, or an entrant for its bot

OWN_BOT: Permission[Owned] = Permission(_owns, "'{it.name}' is not your bot.")
"""Submitting its next version."""
MANAGE_BOT: Permission[Owned] = Permission(_manages, "'{it.name}' is not your bot.")
"""Changing it, and seeing its source, endpoint, logs and faults."""
ENTER_BOT: Permission[Owned] = Permission(lambda user, bot: bot.owner_id is None or _manages(user, bot))

# A tournament that is being scheduled or changed, by its terms

OPEN_ENTRIES: Permission[Terms | None] = Permission(
    _is_admin, "Only an admin may schedule an open tournament.", field="open"
)
SCHEDULE_LARGE: Permission[Terms] = Permission(lambda user, terms: _is_admin(user) or terms.open)
"""The server's limits on size, not a player's. Whoever opened a tournament has agreed to all who join it."""

# A tournament

MANAGE_TOURNAMENT: Permission[Tournament] = Permission(
    _manages, "Only an admin, or whoever scheduled this tournament, may do that."
)
"""Changing, starting and cancelling it, and choosing its entrants."""
JOIN: Permission[Tournament] = Permission(
    lambda user, tournament: user is not None and (tournament.open or _manages(user, tournament)),
    "This tournament is not open: only whoever scheduled it may enter bots.",
)
SEE_ALL: Permission[Tournament] = Permission(
    _sees_all, "This tournament is private: a player sees only their own results, faults and logs."
)
"""Without it a user sees the terms, the progress and their own entrants, and no match, game or seed."""
SEE_UNREVEALED: Permission[Tournament] = Permission(_manages, "The host has not revealed these results yet.")
RULE: Permission[Tournament] = Permission(_is_admin)
"""Disqualifying, reinstating, redealing and adding late work."""
MARK: Permission[Tournament] = Permission(_is_admin)
"""The gradebook and the sources."""
RETRY: Permission[Tournament] = Permission(_is_admin)
DELETE_TOURNAMENT: Permission[Tournament] = MANAGE_TOURNAMENT

# An entrant, with its tournament

SEE_ENTRANT: Permission[tuple[Tournament, Entrant]] = Permission(
    lambda user, pair: _sees_all(user, pair[0]) or _owns(user, pair[1])
)
WITHDRAW: Permission[tuple[Tournament, Entrant]] = Permission(
    lambda user, pair: _manages(user, pair[0]) or (pair[0].open and _owns(user, pair[1])),
    "A player may only take their own bots out, and only from an open tournament.",
)
