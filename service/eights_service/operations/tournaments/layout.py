"""What a format makes of its entrants: how many matches, whether that is allowed, and who sits in each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import comb
from typing import Protocol

from eights.ranking import schedules
from eights_service.config.limits import Limits, setting_name
from eights_service.model.errors import Invalid
from eights_service.store.entrants import Entrant
from eights_service.store.matches import Table
from eights_service.store.tournaments import Terms

_QUICK_MATCHES = 2000


class _Entered(Protocol):
    @property
    def baseline(self) -> bool: ...


@dataclass(frozen=True, slots=True)
class Size:
    """How big a tournament is, worked out without listing its tables."""

    terms: Terms
    entrants: int
    baselines: int

    @classmethod
    def of(cls, terms: Terms, everyone: Sequence[_Entered]) -> "Size":
        baselines = sum(each.baseline for each in everyone)
        return cls(terms, len(everyone) - baselines, baselines)

    @property
    def matches(self) -> int:
        if self.terms.format == "gauntlet":
            return schedules.count_gauntlet(self.entrants, self.baselines, self.terms.table_size)
        return schedules.count_round_robin(
            self.entrants, self.terms.table_size, self.terms.matches_per_entrant
        )

    @property
    def games(self) -> int:
        return self.matches * self.terms.games_per_match

    @property
    def quick(self) -> bool:
        """Whether it can be laid out while a request waits. A balanced schedule takes a search."""
        every_table = self.matches == comb(self.entrants, self.terms.table_size)
        return self.matches <= _QUICK_MATCHES and (every_table or self.terms.format == "gauntlet")

    def games_each(self, *, baseline: bool) -> int:
        """How many games one entrant, or one baseline, plays."""
        if not self.games:
            return 0
        if baseline:
            return self.games * (self.terms.table_size - 1) // self.baselines
        seats = 1 if self.terms.format == "gauntlet" else self.terms.table_size
        return self.games * seats // self.entrants

    def shortage(self) -> dict[str, str]:
        """By field, what it lacks to fill a table."""
        seats, gauntlet = self.terms.table_size, self.terms.format == "gauntlet"
        errors = {}
        if gauntlet and self.baselines < seats - 1:
            errors["baselines"] = (
                f"A gauntlet with {seats} seats needs baselines for {seats - 1}, and has {self.baselines}."
            )
        if gauntlet and not self.entrants:
            errors["entrants"] = "A gauntlet needs at least one entrant, and has none."
        if not gauntlet and self.entrants < seats:
            errors["entrants"] = (
                f"A table of {seats} needs at least {seats} entrants, and has {self.entrants}."
            )
        return errors

    def check_limits(self, limits: Limits, *, by_admin: bool) -> None:
        """Raises Invalid if it is too big. `by_admin` is about whoever answers for its size."""
        if self.terms.format == "duel" and self.entrants > 2:
            raise Invalid({"entrants": f"A duel has two entrants, not {self.entrants}."})
        games_field = "max_games" if self.terms.format == "duel" else "games_per_match"
        check_limit(limits, "max_entrants", "entrants", self.entrants + self.baselines, "entrants")
        check_limit(limits, "max_matches_per_tournament", "entrants", self.matches, "matches")
        games = max(self.games, self.terms.games_per_match)
        if not by_admin:
            check_limit(limits, "max_games_per_player_tournament", games_field, games, "games")
        check_limit(limits, "max_games_per_tournament", games_field, games, "games")


def check_limit(limits: Limits, limit: str, field: str, count: int, things: str) -> None:
    most = getattr(limits, limit)
    if count > most:
        raise Invalid(
            {field: f"That makes {count:,} {things}; the limit is {most:,} ({setting_name(limit)})."}
        )


@dataclass(frozen=True, slots=True)
class Schedule:
    """A round robin's tables, as places in a list of entrants. Finding a balanced one can take seconds."""

    shape: tuple[int, int, int | None]
    places: list[schedules.Table]

    @classmethod
    def find(cls, terms: Terms, entrants: int, ready: "Schedule | None" = None) -> "Schedule":
        """`ready` is used if it fits."""
        shape = (entrants, terms.table_size, terms.matches_per_entrant)
        return ready if ready and ready.shape == shape else cls(shape, list(schedules.round_robin(*shape)))


def tables(terms: Terms, pinned: Sequence[Entrant], ready: Schedule | None = None) -> Iterator[Table]:
    """The same tables in the same order, whatever the order of entry."""
    ordered = sorted(pinned, key=lambda each: (each.bot, each.version))
    entrants = [each for each in ordered if not each.baseline]
    baselines = [each for each in ordered if each.baseline]
    if terms.format == "gauntlet":
        for place, opponents in schedules.gauntlet(len(entrants), len(baselines), terms.table_size):
            yield _table([entrants[place], *(baselines[opponent] for opponent in opponents)])
    else:
        for places in Schedule.find(terms, len(entrants), ready).places:
            yield _table([entrants[place] for place in places])


def _table(seated: Sequence[Entrant]) -> Table:
    # An endpoint could remember a deal from one rotation to the next.
    return Table(tuple(each.id for each in seated), duplicate=all(each.kind != "http" for each in seated))
