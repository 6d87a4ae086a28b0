"""A user, and the roles that one may have on the server."""

from dataclasses import dataclass
from datetime import datetime

ADMIN = "admin"
PLAYER = "player"
ROLES = (ADMIN, PLAYER)


@dataclass(frozen=True, slots=True)
class User:
    id: int
    name: str
    role: str
    email: str | None = None
    disabled: bool = False
    created_at: datetime | None = None

    @property
    def is_admin(self) -> bool:
        return self.role == ADMIN
