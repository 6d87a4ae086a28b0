"""A format that can be played as a ladder: live, with entrants that come and go and follow their versions."""

# ruff: noqa: RUF009 (`setting` makes a dataclass field)

from dataclasses import dataclass
from datetime import datetime

from eights.formats.base import Format
from eights.formats.settings import setting

_A_WEEK = 7 * 24 * 3600


@dataclass(frozen=True, kw_only=True)
class LadderFormat(Format):
    """Its tables and cards must follow from the lineup alone, so that a ladder equals a plain tournament."""

    ladder: bool = setting(
        "Ladder", "It plays as versions arrive, and bots may join and leave until it ends.", False
    )
    ends_at: datetime | None = setting(
        "Ends at", "When a ladder pins its versions. Without it, it runs until it is ended.", None, live=True
    )
    cooldown_seconds: int = setting(
        "Cooldown (s)",
        "In a ladder, the least time between two versions of one entrant.",
        0,
        least=0,
        most=_A_WEEK,
        advanced=True,
        live=True,
    )

    @property
    def is_ladder(self) -> bool:
        return self.ladder

    def conflicts(self) -> dict[str, str]:
        stray = (
            [] if self.ladder else [name for name in ("ends_at", "cooldown_seconds") if getattr(self, name)]
        )
        return super().conflicts() | dict.fromkeys(stray, "Only a ladder has this. Set ladder to true.")
