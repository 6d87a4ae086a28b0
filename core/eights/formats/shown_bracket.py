"""A knockout's bracket as it is shown, by a server and by `eights play`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from eights.formats.base import Lineup, Table
from eights.formats.bracket import DecidedBy, Pairing, Stage
from eights.formats.knockout import within_luck
from eights.ranking.names import EntrantName
from eights.ranking.tallies import SHARES


@dataclass(frozen=True, slots=True)
class Seeded:
    bot: str
    version: int | None
    seeding: int


@dataclass(frozen=True, slots=True)
class ShownPairing:
    number: int | None
    entrants: list[Seeded]
    match: int | None
    wins: list[float] | None
    points: list[int] | None
    """Both are in the order of `entrants`."""
    winner: EntrantName | None
    decided_by: DecidedBy | None
    within_luck: bool | None


@dataclass(frozen=True, slots=True)
class ShownStage:
    name: str
    pairings: list[ShownPairing]


def shown_stages(stages: Sequence[Stage], lineup: Lineup, match_ids: Mapping[Table, int]) -> list[ShownStage]:
    seeding = {name: number for number, name in enumerate(lineup.entrants, 1)}

    def shown(pairing: Pairing) -> ShownPairing:
        sums = []
        if pairing.table and pairing.tally:
            sums = [pairing.tally.entrants[pairing.table.index(name)] for name in pairing.entrants]
        return ShownPairing(
            number=pairing.number,
            entrants=[Seeded(name.bot, name.version, seeding[name]) for name in pairing.entrants],
            match=match_ids.get(pairing.table) if pairing.table else None,
            wins=[round(each.shares / SHARES, 4) for each in sums] or None,
            points=[each.points for each in sums] or None,
            winner=pairing.winner,
            decided_by=pairing.decided_by,
            within_luck=within_luck(pairing),
        )

    return [ShownStage(stage.name, [shown(each) for each in stage.pairings]) for stage in stages]
