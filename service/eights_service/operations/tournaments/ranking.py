"""Reading a tournament's tallies, for its format to rank."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eights.formats import Lineup, Results
from eights.ranking.rates import Integers
from eights.ranking.scoreboard import Scoreboard
from eights.ranking.standings import Standings
from eights_service.operations.tournaments.layout import lineup_of, read_results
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
    results: Results

    def standings(self) -> Standings:
        finished = self.tournament.status == "finished"
        return self.tournament.format.rank(self.board, self.lineup, self.results, finished=finished)


def read_ranking(conn: Connection, tournament: Tournament, everyone: Sequence[Entrant]) -> Ranking:
    """The caller holds the tournament's lock, or reads at one moment."""
    results: Results = {}
    if tournament.format.in_stages:
        counting = [match for match in matches.of_tournament(conn, tournament.id, limit=None) if match.counts]
        results = read_results(conn, everyone, counting)
    board = _read_board(conn, tournament, [each for each in everyone if each.plays])
    return Ranking(tournament, board, lineup_of(everyone), results)


def _read_board(conn: Connection, tournament: Tournament, playing: list[Entrant]) -> Scoreboard:
    baselines = {entrant.name for entrant in playing if entrant.baseline}
    board = Scoreboard((entrant.name for entrant in playing), tournament.table_size, baselines)
    index = {entrant.id: board.index[entrant.name] for entrant in playing}

    def indexes(entrant_ids: list[int]) -> Integers:
        return np.array([index[entrant_id] for entrant_id in entrant_ids], dtype=np.int64)

    whose, *sums = tallies.by_entrant(conn, tournament.id)
    board.add_entrants(indexes(whose), *np.array(sums, dtype=np.int64))
    first, second, *sums = tallies.by_pair(conn, tournament.id)
    board.add_pairs(indexes(first), indexes(second), *np.array(sums, dtype=np.int64))
    return board
