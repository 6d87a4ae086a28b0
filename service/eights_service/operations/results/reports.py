"""A tournament's standings at one revision: computed from its tallies, then kept until the next."""

import json
import threading
from collections import OrderedDict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cached_property
from typing import Any

import numpy as np

from eights.ranking.crosstable import Crosstable
from eights.ranking.rates import Integers
from eights.ranking.scoreboard import EntrantName, Scoreboard
from eights.ranking.standings import Standings, compute_standings
from eights_service.model.errors import NotFound
from eights_service.operations.context import Context
from eights_service.operations.results.recording import duel_test
from eights_service.store import entrants, matches, tallies, tournaments
from eights_service.store.database import Connection
from eights_service.store.entrants import Entrant
from eights_service.store.tournaments import Tournament

_KEPT_REPORTS = 256
_KEPT_PAIRS = 1_000_000
"""A report's memory goes with the square of its entrants: 40 bytes a pair, and 88 with a crosstable."""

_LARGE_FIELD = 100
_LAG_PER_PAIR = timedelta(microseconds=10)
"""A large field's live standings are costly, and may lag by this much a pair: 2.5 s with 500 entrants."""


@dataclass(frozen=True, slots=True)
class Ruling:
    """Why an entrant was excluded, was disqualified, or had its matches dealt again."""

    entrant: Entrant
    reason: str

    def to_json(self) -> dict[str, Any]:
        return {**name_of(self.entrant).to_json(), "reason": self.reason}


@dataclass(frozen=True)
class Report:
    tournament: Tournament
    """As it was when the standings were computed."""
    standings: Standings
    entrants: Mapping[EntrantName, Entrant]
    """Those who play, baselines too."""
    excluded: tuple[Ruling, ...]
    disqualified: tuple[Ruling, ...]
    redeals: tuple[Ruling, ...]

    @property
    def final(self) -> bool:
        return self.tournament.status in ("finished", "cancelled")

    @cached_property
    def rendered(self) -> bytes:
        """The JSON answer."""
        answer = {
            "final": self.final,
            "status": self.tournament.status,
            **self.standings.to_json(),
            "excluded": [ruling.to_json() for ruling in self.excluded],
            "disqualified": [ruling.to_json() for ruling in self.disqualified],
            "redeals": [ruling.to_json() for ruling in self.redeals],
        }
        return json.dumps(answer, separators=(",", ":"), allow_nan=False).encode() + b"\n"


@dataclass(frozen=True)
class ComputedResults:
    """The whole report, whoever may see it, with the sums behind it."""

    report: Report
    board: Scoreboard

    @cached_property
    def crosstable(self) -> Crosstable:
        return Crosstable(self.board, [item.name for item in self.report.standings.items])

    def serves(self, tournament: Tournament) -> bool:
        """Whether it may be shown to someone who has just read the tournament so."""
        own, size = self.report.tournament, len(self.board.names)
        if (own.revision, own.status) == (tournament.revision, tournament.status):
            return True
        may_lag = own.status == tournament.status == "running" and size > _LARGE_FIELD
        return tournament.read_at < own.read_at + may_lag * size**2 * _LAG_PER_PAIR


@dataclass(slots=True)
class _Slot:
    lock: threading.Lock = field(default_factory=threading.Lock)
    reckoning: ComputedResults | None = None

    @property
    def pairs(self) -> int:
        return len(self.reckoning.board.names) ** 2 if self.reckoning else 0


class _ResultsCache:
    """This process's most recently read reckonings, by database and tournament."""

    def __init__(self) -> None:
        self._slots: OrderedDict[tuple[str, str], _Slot] = OrderedDict()
        self._lock = threading.Lock()

    def slot(self, key: tuple[str, str]) -> _Slot:
        with self._lock:
            if key not in self._slots:
                self._slots[key] = _Slot()
            self._slots.move_to_end(key)
            return self._slots[key]

    def trim(self) -> None:
        with self._lock:
            pairs = sum(slot.pairs for slot in self._slots.values())
            while len(self._slots) > 1 and (len(self._slots) > _KEPT_REPORTS or pairs > _KEPT_PAIRS):
                pairs -= self._slots.popitem(last=False)[1].pairs


_shelf = _ResultsCache()


def results_of(ctx: Context, tournament: Tournament) -> ComputedResults:
    """For a tournament that has just been read. Readers who come together wait for one computation."""
    slot = _shelf.slot((ctx.db.url, tournament.id))
    with slot.lock:
        if slot.reckoning is None or not slot.reckoning.serves(tournament):
            slot.reckoning = _compute(ctx, tournament.id)
            _shelf.trim()
        return slot.reckoning


def name_of(entrant: Entrant) -> EntrantName:
    return EntrantName(entrant.bot, entrant.version)


def _compute(ctx: Context, tournament_id: str) -> ComputedResults:
    with ctx.db.transaction() as conn:
        tallies.read_at_one_moment(conn)
        tournament = tournaments.get(conn, tournament_id)
        if tournament is None:
            raise NotFound("There is no such tournament.")
        everyone = {entrant.id: entrant for entrant in entrants.of_tournament(conn, tournament_id)}
        redeals = matches.redeals_of(conn, [tournament_id])
        playing = [entrant for entrant in everyone.values() if entrant.plays]
        board = _read_board(conn, tournament, playing)
    report = Report(
        tournament=tournament,
        standings=compute_standings(
            board, finished=tournament.status == "finished", duel=duel_test(tournament)
        ),
        entrants={name_of(entrant): entrant for entrant in playing},
        excluded=tuple(Ruling(e, e.excluded_reason) for e in everyone.values() if e.excluded_reason),
        disqualified=tuple(
            Ruling(e, e.disqualified_reason) for e in everyone.values() if e.disqualified_reason
        ),
        redeals=tuple(Ruling(everyone[redeal.entrant_id], redeal.reason) for redeal in redeals),
    )
    return ComputedResults(report, board)


def _read_board(conn: Connection, tournament: Tournament, playing: list[Entrant]) -> Scoreboard:
    baselines = {name_of(entrant) for entrant in playing if entrant.baseline}
    board = Scoreboard(map(name_of, playing), tournament.table_size, baselines)
    index = {entrant.id: board.index[name_of(entrant)] for entrant in playing}

    def indexes(entrant_ids: list[int]) -> Integers:
        return np.array([index[entrant_id] for entrant_id in entrant_ids], dtype=np.int64)

    whose, *sums = tallies.by_entrant(conn, tournament.id)
    board.add_entrants(indexes(whose), *np.array(sums, dtype=np.int64))
    first, second, *sums = tallies.by_pair(conn, tournament.id)
    board.add_pairs(indexes(first), indexes(second), *np.array(sums, dtype=np.int64))
    return board
