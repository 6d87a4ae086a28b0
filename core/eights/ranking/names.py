"""How results name an entrant."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class EntrantName:
    bot: str
    version: int | None = 1
    """None until the tournament starts and pins one."""

    def __str__(self) -> str:
        return self.bot if self.version is None else f"{self.bot}@{self.version}"

    def to_json(self) -> dict[str, Any]:
        return {"bot": self.bot, "version": self.version}
