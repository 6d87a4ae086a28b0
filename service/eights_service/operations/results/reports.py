"""A tournament's standings at one revision: computed from its tallies, then kept until the next."""

import json
import threading
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

from cachetools import LRUCache

from eights.ranking.crosstable import Crosstable
from eights.ranking.scoreboard import EntrantName
from eights.ranking.standings import Standings
from eights_service.model.errors import NotFound
from eights_service.operations.context import Context
from eights_service.operations.tournaments.catching_up import CatchingUp
from eights_service.operations.tournaments.ranking import Ranking, read_ranking
from eights_service.store import entrants, matches, tallies, tournaments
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
        return {**self.entrant.name.to_json(), "reason": self.reason}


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
    catching_up: Mapping[EntrantName, CatchingUp]

    @property
    def final(self) -> bool:
        return self.tournament.status in ("finished", "cancelled")

    @cached_property
    def rendered(self) -> bytes:
        """The JSON answer."""
        standings = self.standings.to_json()
        for row, shown in zip(self.standings.items, standings["items"], strict=True):
            progress = self.catching_up.get(row.name)
            shown["previous_rank"] = self.entrants[row.name].previous_rank
            shown["catching_up"] = progress.to_json() if progress else None
        answer = {
            "final": self.final,
            "status": self.tournament.status,
            "caught_up": self.tournament.caught_up,
            **standings,
            "excluded": [ruling.to_json() for ruling in self.excluded],
            "disqualified": [ruling.to_json() for ruling in self.disqualified],
            "redeals": [ruling.to_json() for ruling in self.redeals],
        }
        return json.dumps(answer, separators=(",", ":"), allow_nan=False).encode() + b"\n"


@dataclass(frozen=True)
class ComputedResults:
    """The whole report, whoever may see it, with the sums behind it."""

    report: Report
    ranking: Ranking

    @cached_property
    def crosstable(self) -> Crosstable:
        return Crosstable(self.ranking.board, [item.name for item in self.report.standings.items])

    @cached_property
    def as_revealed(self) -> Report:
        """With only the pairings that a knockout's host has revealed."""
        ranking, tournament = self.ranking, self.report.tournament
        known = tournament.format.revealed(ranking.lineup, ranking.results, tournament.revealed)
        return replace(self.report, standings=ranking.keeping_only(known).standings(complete=False))

    def serves(self, tournament: Tournament, *, exact: bool = False) -> bool:
        """Whether it may be shown to someone who has just read the tournament so."""
        own, size = self.report.tournament, len(self.ranking.board.names)
        if (own.status, own.caught_up) != (tournament.status, tournament.caught_up):
            return tournament.read_at < own.read_at
        # A verdict that a ladder has yet to take up marks a row, and raises no revision.
        if (own.revision, own.behind) == (tournament.revision, tournament.behind):
            return True
        may_lag = not exact and own.status == "running" and not own.caught_up and size > _LARGE_FIELD
        return tournament.read_at < own.read_at + may_lag * size**2 * _LAG_PER_PAIR


class _ResultsCache:
    """This process's most recently read results, by database and tournament."""

    def __init__(self, most_pairs: int) -> None:
        def weight(results: ComputedResults) -> int:
            return min(max(len(results.ranking.board.names) ** 2, most_pairs // _KEPT_REPORTS), most_pairs)

        self._kept: LRUCache[tuple[str, str], ComputedResults] = LRUCache(most_pairs, weight)
        self._computing: WeakValueDictionary[tuple[str, str], threading.Lock] = WeakValueDictionary()
        self._lock = threading.Lock()

    def get(self, ctx: Context, tournament: Tournament, *, exact: bool = False) -> ComputedResults:
        key = (ctx.db.url, tournament.id)
        with self._lock:
            computing = self._computing.setdefault(key, threading.Lock())
        with computing:
            with self._lock:
                results = self._kept.get(key)
            if results is None or not results.serves(tournament, exact=exact):
                results = _compute(ctx, tournament.id)
                with self._lock:
                    self._kept[key] = results
            return results


_cache = _ResultsCache(_KEPT_PAIRS)


def results_of(ctx: Context, tournament: Tournament, *, exact: bool = False) -> ComputedResults:
    """For a tournament that has just been read. Readers who come together wait for one computation.

    Those of a large field may lag while it plays, unless they must be `exact`.
    """
    return _cache.get(ctx, tournament, exact=exact)


def _compute(ctx: Context, tournament_id: str) -> ComputedResults:
    with ctx.db.transaction() as conn:
        tallies.read_at_one_moment(conn)
        tournament = tournaments.get(conn, tournament_id, for_show=True)
        if tournament is None:
            raise NotFound("There is no such tournament.")
        everyone = {each.id: each for each in entrants.of_tournament(conn, tournament_id, former_too=True)}
        redeals = matches.redeals_of(conn, [tournament_id])
        ranking = read_ranking(conn, tournament, list(everyone.values()))
    present = [each for each in everyone.values() if not each.former]
    report = Report(
        tournament=tournament,
        standings=ranking.standings(),
        entrants={entrant.name: entrant for entrant in everyone.values() if entrant.plays},
        excluded=tuple(Ruling(e, e.excluded_reason) for e in present if e.excluded_reason),
        disqualified=tuple(Ruling(e, e.disqualified_reason) for e in present if e.disqualified_reason),
        redeals=tuple(Ruling(everyone[redeal.entrant_id], redeal.reason) for redeal in redeals),
        catching_up=ranking.catching_up,
    )
    return ComputedResults(report, ranking)
