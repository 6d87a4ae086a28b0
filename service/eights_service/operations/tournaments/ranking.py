"""Reading a tournament's tallies, for its format to rank."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from eights.formats import Lineup, Results, Table
from eights.ranking.names import EntrantName
from eights.ranking.rates import Integers
from eights.ranking.scoreboard import Scoreboard
from eights.ranking.standings import Standings
from eights_service.operations.tournaments.catching_up import (
    CatchingUp,
    hold_back_newcomers,
    read_catching_up,
)
from eights_service.operations.tournaments.layout import lineup_of, table_of
from eights_service.store import matches, tallies
from eights_service.store.database import Connection
from eights_service.store.entrants import Entrant
from eights_service.store.tournaments import Tournament


@dataclass(frozen=True, slots=True)
class Ranking:
    """All that the standings follow from."""

    tournament: Tournament
    board: Scoreboard
    lineup: Lineup
    results: Results = field(default_factory=dict)
    match_ids: Mapping[Table, int] = field(default_factory=dict)
    """Both are kept only for a format that goes in stages."""
    catching_up: Mapping[EntrantName, CatchingUp] = field(default_factory=dict)

    def standings(self, *, complete: bool = True) -> Standings:
        finished = complete and self.tournament.status == "finished"
        ranked = self.tournament.format.rank(self.board, self.lineup, self.results, finished=finished)
        return hold_back_newcomers(ranked, self.catching_up)

    def keeping_only(self, results: Results) -> "Ranking":
        """As if only these of its results were in."""
        board = Scoreboard(self.board.names, self.board.seats)
        for table, tally in results.items():
            board.add_match(table, tally)
        return replace(self, board=board, results=results)


def read_ranking(conn: Connection, tournament: Tournament, everyone: Sequence[Entrant]) -> Ranking:
    """`everyone` has the former entrants too. The caller holds the lock, or reads at one moment."""
    ranking = Ranking(tournament, _read_board(conn, tournament, everyone), lineup_of(everyone))
    if tournament.format.in_stages:
        by_id = {each.id: each for each in everyone}
        counting = [match for match in matches.of_tournament(conn, tournament.id, limit=None) if match.counts]
        sums = tallies.of_matches(conn, [match for match in counting if match.status == "finished"])
        ids = {table_of(match, by_id): match.id for match in counting}
        return replace(
            ranking, match_ids=ids, results={table: sums[at] for table, at in ids.items() if at in sums}
        )
    if tournament.format.is_ladder and tournament.status in ("running", "failed", "cancelled"):
        return replace(ranking, catching_up=read_catching_up(conn, tournament, everyone))
    return ranking


def _read_board(conn: Connection, tournament: Tournament, everyone: Sequence[Entrant]) -> Scoreboard:
    playing = [each for each in everyone if each.plays]
    baselines = {each.name for each in playing if each.baseline}
    board = Scoreboard((each.name for each in playing), tournament.table_size, baselines)
    # A stand-in's games go to the row of the version that has replaced its own.
    of_entry = {each.entry_id: board.index[each.name] for each in playing}
    index = {each.id: of_entry.get(each.entry_id, -1) for each in everyone}

    def indexes(entrant_ids: list[int]) -> Integers:
        return np.array([index[entrant_id] for entrant_id in entrant_ids], dtype=np.int64)

    whole_matches = tournament.format.is_ladder
    whose, *sums = tallies.by_entrant(conn, tournament.id, whole_matches=whole_matches)
    columns = np.array([indexes(whose), *sums], dtype=np.int64)
    board.add_entrants(*columns[:, columns[0] >= 0])
    first, second, *sums = tallies.by_pair(conn, tournament.id, whole_matches=whole_matches)
    columns = np.array([indexes(first), indexes(second), *sums], dtype=np.int64)
    board.add_pairs(*columns[:, (columns[:2] >= 0).all(axis=0)])
    return board
