"""A knockout's bracket: who meets whom, worked out afresh from the seeding and the results."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import count

from eights.formats.base import Lineup, Results, Table
from eights.ranking.names import EntrantName
from eights.ranking.tallies import MatchTally

THIRD_PLACE = "Third place"
_STAGE_NAMES = {1: "Final", 2: "Semi-finals", 4: "Quarter-finals"}


class DecidedBy(StrEnum):
    WINS = "wins"
    POINTS = "points"
    EXTRA_DEALS = "extra_deals"
    SEEDING = "seeding"
    BYE = "bye"
    DISQUALIFICATION = "disqualification"


Judge = Callable[[MatchTally], tuple[int, DecidedBy]]
"""From a finished match, the winner's place at its table, and why."""


@dataclass(frozen=True, slots=True)
class Pairing:
    number: int | None
    """From 1, in the order of revealing. None for a bye that the seeding gives."""
    entrants: tuple[EntrantName, ...]
    """Those who are known so far, from the top of the bracket down."""
    table: Table | None = None
    """Its match, the better seeded first; None until both are known, and where nothing is played."""
    tally: MatchTally | None = None
    winner: EntrantName | None = None
    decided_by: DecidedBy | None = None
    """None until it is over. It is over with no winner if all who came to it are disqualified."""

    @property
    def losers(self) -> tuple[EntrantName, ...]:
        return tuple(name for name in self.entrants if name != self.winner) if self.decided_by else ()


@dataclass(frozen=True, slots=True)
class Stage:
    name: str
    pairings: tuple[Pairing, ...]


def build_bracket(
    lineup: Lineup, results: Results, judge: Judge, *, third_place: bool, revealed: int | None = None
) -> list[Stage]:
    """The final comes last. With `revealed`, only that many pairings are taken to be over."""
    if len(lineup.entrants) < 2:
        return []
    builder = _Builder(lineup, results, judge, revealed)
    stages = [_stage(tuple(builder.first_stage()))]
    while len(before := stages[-1].pairings) > 1:
        if third_place and len(before) == 2 and len(lineup.entrants) >= 4:
            stages.append(Stage(THIRD_PLACE, (builder.between_losers(*before),)))
        stages.append(_stage(tuple(map(builder.between_winners, before[::2], before[1::2]))))
    return stages


def _stage(pairings: tuple[Pairing, ...]) -> Stage:
    return Stage(_STAGE_NAMES.get(len(pairings), f"Last {2 * len(pairings)}"), pairings)


class _Builder:
    def __init__(self, lineup: Lineup, results: Results, judge: Judge, revealed: int | None) -> None:
        self._lineup = lineup
        self._results = results
        self._judge = judge
        self._revealed = revealed
        self._seeding = {name: place for place, name in enumerate(lineup.entrants)}
        self._numbers = count(1)

    def first_stage(self) -> Iterator[Pairing]:
        """Each doubling pairs the best with the worst, so the missing places fall to the best seeded."""
        entrants, places = self._lineup.entrants, [0]
        while len(places) < len(entrants):
            places = [each for place in places for each in (place, 2 * len(places) - 1 - place)]
        for pair in zip(places[::2], places[1::2], strict=True):
            present = tuple(entrants[place] for place in pair if place < len(entrants))
            yield self._decide(Pairing(next(self._numbers) if len(present) == 2 else None, present))

    def between_winners(self, upper: Pairing, lower: Pairing) -> Pairing:
        return self._after(upper, lower, tuple(each.winner for each in (upper, lower) if each.winner))

    def between_losers(self, upper: Pairing, lower: Pairing) -> Pairing:
        return self._after(upper, lower, self._still_in((*upper.losers, *lower.losers)))

    def _after(self, upper: Pairing, lower: Pairing, known: tuple[EntrantName, ...]) -> Pairing:
        pairing = Pairing(next(self._numbers), known)
        return self._decide(pairing) if upper.decided_by and lower.decided_by else pairing

    def _decide(self, pairing: Pairing) -> Pairing:
        playing = self._still_in(pairing.entrants)
        table = tuple(sorted(playing, key=self._seeding.__getitem__)) if len(playing) == 2 else None
        pairing = replace(pairing, table=table)
        if self._revealed is not None and (pairing.number or 0) > self._revealed:
            return pairing
        if table is None:
            reason = DecidedBy.BYE if playing == pairing.entrants else DecidedBy.DISQUALIFICATION
            return replace(pairing, winner=next(iter(playing), None), decided_by=reason)
        if (tally := self._results.get(table)) is None:
            return pairing
        place, reason = self._judge(tally)
        return replace(pairing, tally=tally, winner=table[place], decided_by=reason)

    def _still_in(self, names: tuple[EntrantName, ...]) -> tuple[EntrantName, ...]:
        return tuple(name for name in names if name not in self._lineup.disqualified)
