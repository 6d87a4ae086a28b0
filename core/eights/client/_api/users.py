"""Users and invites."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, TypedDict, Unpack

from eights.client._base import BaseClient
from eights.client._decoding import Record
from eights.client._wire import json_body, route, without_none


@dataclass(frozen=True)
class User(Record):
    """A person or a team. `role` is admin or player."""

    name: str
    role: str


@dataclass(frozen=True)
class Membership(Record):
    """A user's place in the group with this `id`. `role` is student or staff."""

    id: str
    name: str
    role: str
    team: str | None
    archived: bool


@dataclass(frozen=True)
class Account(User):
    """All that is known of a user. `display_name` is what other players see; only `me` has the bot's name."""

    email: str | None = None
    disabled: bool = False
    ids: dict[str, str] | None = field(default=None, hash=False)
    display_name: str | None = None
    private: bool = False
    groups: tuple[Membership, ...] = ()
    default_bot_name: str | None = None


@dataclass(frozen=True)
class Credentials(User):
    """A user with a new token, which the server shows only once."""

    token: str = field(repr=False)


@dataclass(frozen=True)
class Enrolment(User):
    """A roster's row. `status` is new, renewed or existing; an existing user keeps their token.

    In a group `role` is student or staff. `changes` says what the row changed of someone who had an account.
    """

    email: str | None
    status: str
    token: str | None = field(repr=False)
    row: int | None = None
    ids: dict[str, str] | None = field(default=None, hash=False)
    team: str | None = None
    changes: tuple[str, ...] = ()
    previous_name: str | None = None


@dataclass(frozen=True)
class Invite(Record):
    """A code with which people sign themselves up. The server shows it only once."""

    id: str
    code: str = field(repr=False)
    max_uses: int
    expires_at: datetime | None
    group: str | None = None


@dataclass(frozen=True)
class InviteStatus(Record):
    """An invite without its code, and how much of it is used."""

    id: str
    note: str | None
    uses: int
    max_uses: int
    expires_at: datetime | None
    group: str | None = None


class _UserChanges(TypedDict, total=False):
    name: str
    email: str | None
    ids: Mapping[str, str]
    display_name: str | None
    private: bool
    role: Literal["player", "admin"]
    disabled: bool


class UserMethods(BaseClient):
    def me(self, *, tournament: str | None = None) -> Account:
        """Whose token this is. With a `tournament`, `default_bot_name` is the one for a submission to it."""
        return self._get(Account, route("me", tournament=tournament))

    def choose_display_name(self, display_name: str) -> Account:
        """Choose the name that other players see in place of yours."""
        return self._patch(Account, route("me"), json_body({"display_name": display_name}))

    def sign_up(self, code: str, name: str) -> Credentials:
        """Become a player with an invite code. Make a new client with the token."""
        return self._post(Credentials, route("signup"), json_body({"code": code, "name": name}))

    def create_user(
        self, name: str, role: Literal["player", "admin"] = "player", *, email: str | None = None
    ) -> Credentials:
        """Add a user. For admins."""
        body = json_body(without_none(name=name, role=role, email=email))
        return self._post(Credentials, route("users"), body)

    def user(self, name: str) -> Account:
        """One user. For admins."""
        return self._get(Account, route("users", name))

    def users(self) -> Iterator[Account]:
        """Every user. For admins."""
        return self._list(Account, route("users"))

    def change_user(self, user: str, **changes: Unpack[_UserChanges]) -> Account:
        """Takes `name`, `email`, `ids` and `display_name`; from admins `role`, `disabled` and `private`."""
        return self._patch(Account, route("users", user), json_body(changes))

    def erase_user(self, name: str) -> None:
        """Their name, email, ids, sources and logs go for good. Others' results stand."""
        self._delete(route("users", name))

    def renew_token(self, name: str | None = None) -> Credentials:
        """Replace a user's token, or your own. The old one stops working at once."""
        whose = ("me",) if name is None else ("users", name)
        return self._post(Credentials, route(*whose, "token"))

    def create_invite(
        self,
        *,
        max_uses: int | None = None,
        expires_at: datetime | None = None,
        note: str | None = None,
        group: str | None = None,
    ) -> Invite:
        """Make a code with which people sign themselves up. For admins, and for the staff of a `group`."""
        body = json_body(without_none(max_uses=max_uses, expires_at=expires_at, note=note, group=group))
        return self._post(Invite, route("invites"), body)

    def invites(self, *, group: str | None = None) -> Iterator[InviteStatus]:
        """Every invite, or those into one group."""
        return self._list(InviteStatus, route("invites", group=group))

    def withdraw_invite(self, id: str) -> None:
        """Its code stops working. Those who signed up with it stay."""
        self._delete(route("invites", id))
