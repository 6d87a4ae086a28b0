"""How big a tournament is with its entrants, and whether the server allows that."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, Self

from eights.formats import Format, Size
from eights_service.config.limits import Limits, setting_name
from eights_service.model.errors import Invalid

_QUICK_MATCHES = 2000


class _Entered(Protocol):
    @property
    def baseline(self) -> bool: ...


@dataclass(frozen=True, slots=True)
class Headcount:
    format: Format
    entrants: int
    baselines: int

    @classmethod
    def of(cls, format: Format, everyone: Sequence[_Entered]) -> Self:
        baselines = sum(each.baseline for each in everyone)
        return cls(format, len(everyone) - baselines, baselines)

    @property
    def size(self) -> Size:
        return self.format.size(self.entrants, self.baselines)

    @property
    def quick(self) -> bool:
        """Whether it can be laid out while a request waits."""
        return self.size.matches <= _QUICK_MATCHES and not self.size.needs_search

    def shortage(self) -> dict[str, str]:
        return self.format.shortage(self.entrants, self.baselines)

    def check_limits(self, limits: Limits, *, large: bool) -> None:
        """Raises Invalid if it is too big. With `large`, a player's limit does not bind it."""
        if excess := self.format.excess(self.entrants):
            raise Invalid(excess)
        check_limit(limits, "max_entrants", "entrants", self.entrants + self.baselines, "entrants")
        check_limit(limits, "max_matches_per_tournament", "entrants", self.size.matches, "matches")
        games, field = max(self.size.games, self.format.match_games), self.format.games_setting
        if not large:
            check_limit(limits, "max_games_per_player_tournament", field, games, "games")
        check_limit(limits, "max_games_per_tournament", field, games, "games")


def check_limit(limits: Limits, limit: str, field: str, count: int, things: str) -> None:
    most = getattr(limits, limit)
    if count > most:
        raise Invalid(
            {field: f"That makes {count:,} {things}; the limit is {most:,} ({setting_name(limit)})."}
        )
