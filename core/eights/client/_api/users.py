"""Users, invites and rosters."""

import json
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from eights.client._base import BaseClient
from eights.client._decoding import Record
from eights.client._wire import form_body, json_body, route, without_none


@dataclass(frozen=True)
class User(Record):
    """A person or a team. `role` is admin or player."""

    name: str
    role: str


@dataclass(frozen=True)
class Credentials(User):
    """A new user, with the token that the server shows only once."""

    token: str = field(repr=False)


@dataclass(frozen=True)
class Enrolment(User):
    """A roster's row. `status` is new, renewed or existing; an existing user keeps their token."""

    email: str | None
    status: str
    token: str | None = field(repr=False)


@dataclass(frozen=True)
class Invite(Record):
    """A code with which people sign themselves up. The server shows it only once."""

    id: str
    code: str = field(repr=False)
    max_uses: int
    expires_at: datetime | None


class UserMethods(BaseClient):
    def me(self) -> User:
        """Whose token this is."""
        return self._get(User, route("me"))

    def sign_up(self, code: str, name: str) -> Credentials:
        """Become a player with an invite code. Make a new client with the token."""
        return self._post(Credentials, route("signup"), json_body({"code": code, "name": name}))

    def create_user(self, name: str, role: Literal["player", "admin"] = "player") -> Credentials:
        """Add a user. For admins."""
        return self._post(Credentials, route("users"), json_body({"name": name, "role": role}))

    def create_invite(
        self, *, max_uses: int | None = None, expires_at: datetime | None = None, note: str | None = None
    ) -> Invite:
        """Make a code with which people sign themselves up. For admins."""
        body = json_body(without_none(max_uses=max_uses, expires_at=expires_at, note=note))
        return self._post(Invite, route("invites"), body)

    def import_roster(self, content: bytes, *, renew_tokens: bool = False) -> list[Enrolment]:
        """Add everyone in a spreadsheet saved as text, or nobody. For admins."""
        answer = json.loads(self._roster(content, renew_tokens, "json"))
        return [Enrolment.from_json(item) for item in answer["items"]]

    def import_roster_csv(self, content: bytes, *, renew_tokens: bool = False) -> bytes:
        """As `import_roster`, but gives the CSV of tokens to hand out."""
        return self._roster(content, renew_tokens, "csv")

    def _roster(self, content: bytes, renew_tokens: bool, format: str) -> bytes:
        path = route("users", "roster", format=format, renew_tokens=renew_tokens)
        return self._transport.send("POST", path, form_body(("roster.csv", content), {})).data
