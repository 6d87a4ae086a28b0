"""Private: how a bot is named in a request, as `name`, or as `name@2` for one version."""

import re
from typing import NamedTuple, Self

_VERSION = re.compile(r"[1-9][0-9]{0,8}")


class BotReference(NamedTuple):
    name: str
    version: int | None = None

    @classmethod
    def parse(cls, text: str) -> Self:
        """Raises ValueError, saying what to write. No bot's name holds an @."""
        name, at, number = text.strip().partition("@")
        if not at:
            return cls(name)
        if not _VERSION.fullmatch(number.lstrip("0")):
            raise ValueError(f"In '{name}@{number}' a version's number must follow the @, as in {name}@2.")
        return cls(name, int(number.lstrip("0")))

    def __str__(self) -> str:
        return self.name if self.version is None else f"{self.name}@{self.version}"
