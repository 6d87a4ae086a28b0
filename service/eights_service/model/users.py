"""A user, and the roles that one may have on the server and in a group."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from eights_service.model.identities import Identity

ADMIN = "admin"
PLAYER = "player"
ROLES = (ADMIN, PLAYER)

STAFF = "staff"
STUDENT = "student"
GROUP_ROLES = (STUDENT, STAFF)


@dataclass(frozen=True, slots=True)
class Membership:
    """A user's place in one group."""

    group_id: str
    group: str
    role: str
    archived: bool
    team_id: int | None
    team: str | None


@dataclass(frozen=True, slots=True)
class User:
    id: int
    name: str
    role: str
    email: str | None = None
    disabled: bool = False
    created_at: datetime | None = None
    ids: Mapping[str, str] = field(default_factory=dict, hash=False)
    private: bool = False
    """Whether they came in through a group, and so are hidden from outsiders."""
    display_name: str | None = None
    """What other players see in place of the name."""
    memberships: Sequence[Membership] = ()
    """Oldest first."""

    @property
    def is_admin(self) -> bool:
        return self.role == ADMIN

    @property
    def shown_name(self) -> str:
        return self.display_name or self.name

    @property
    def identity(self) -> Identity:
        return Identity(self.name, self.email, self.ids)

    def membership(self, group_id: str | None) -> Membership | None:
        return next((each for each in self.memberships if each.group_id == group_id), None)
