"""A tournament on this machine, laid out, dealt and ranked by the same formats as a server's."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import asdict
from typing import Any

from eights.arena.records import Fault, PlayedGame, Thinking
from eights.formats import Lineup, Results, Table
from eights.formats.knockout import Knockout
from eights.formats.shown_bracket import shown_stages
from eights.kinds import can_duplicate
from eights.local._conditions import Conditions
from eights.local._loading import NamedBot
from eights.local._match import LocalMatch
from eights.local._pieces import Piece, PiecePool, PlayedPiece, play_piece
from eights.ranking.scoreboard import EntrantName, Scoreboard

# More processes take about a second to start, which only a longer run pays back.
_SECONDS_TO_MEASURE = 0.3
_SECONDS_WORTH_SPREADING = 3.0


class LocalTournament(ExitStack):
    """Plays in up to `jobs` processes, which end with its `with`. Their number changes no game."""

    def __init__(
        self,
        conditions: Conditions,
        entrants: Sequence[NamedBot],
        baselines: Sequence[NamedBot] = (),
        *,
        jobs: int = 1,
    ) -> None:
        super().__init__()
        self.conditions = conditions
        self.most_games = conditions.format.size(len(entrants), len(baselines)).games
        self.first_faults: dict[str, Fault] = {}
        self._bots = {named.name: named for named in (*entrants, *baselines)}
        self.thinking = {name: Thinking() for name in self._bots}
        self._lineup = Lineup(_names(entrants), _names(baselines))
        self._matches: dict[Table, LocalMatch] = {}
        self._jobs = jobs if all(named.recipe for named in self._bots.values()) else 1
        self._pool: PiecePool | None = None
        self._games, self._seconds = 0, 0.0

    @property
    def broken(self) -> set[str]:
        """The bots that had a match cut short."""
        return {name for match in self._matches.values() for name in match.broken}

    @property
    def logs(self) -> dict[str, str]:
        """What sandboxed bots printed in the other processes."""
        return self._pool.logs if self._pool else {}

    def unplayed_tables(self) -> list[Table]:
        tables = self.conditions.format.tables(self._lineup, self._results())
        return [table for table in tables if table not in self._matches]

    def play(self) -> Iterator[tuple[Table, list[PlayedGame]]]:
        """Play and count every match, giving the games a piece at a time."""
        while tables := self.unplayed_tables():
            for table in tables:
                duplicate = self._can_duplicate(table)
                self._matches[table] = LocalMatch(self.conditions.format, table, duplicate=duplicate)
            yield from self._play_stage(deque(self._matches[table] for table in tables))

    def play_one_game(self, table: Table) -> PlayedGame:
        """The first game of the table's match."""
        games = self._play_here(Piece(table, self._can_duplicate(table), range(1), range(1))).games
        self._note_faults(table, games)
        return games[0]

    def report(self, *, finished: bool) -> dict[str, Any]:
        """The standings as a server would give them, with the seed and each bot's first fault."""
        format = self.conditions.format
        board = Scoreboard(self._lineup.entrants, format.table_size, self._lineup.baselines)
        for table, match in self._matches.items():
            board.add_match(table, match.tally)
        return {
            "final": True,
            "status": "finished" if finished else "cancelled",
            **format.rank(board, self._lineup, self._results(), finished=finished).to_json(),
            "seed": self.conditions.seed,
            "first_faults": [{"bot": name, **asdict(fault)} for name, fault in self.first_faults.items()],
        }

    def bracket(self) -> dict[str, Any] | None:
        """A knockout's, as a server would give it."""
        format = self.conditions.format
        if not isinstance(format, Knockout):
            return None
        stages = shown_stages(format.bracket(self._lineup, self._results()), self._lineup, {})
        numbered = sum(bool(pairing.number) for stage in stages for pairing in stage.pairings)
        return {"stages": [asdict(stage) for stage in stages], "revealed": numbered, "to_reveal": 0}

    def _play_stage(self, matches: deque[LocalMatch]) -> Iterator[tuple[Table, list[PlayedGame]]]:
        playing: deque[tuple[LocalMatch, Future[PlayedPiece]]] = deque()
        while matches:
            room = 2 * self._jobs if self._pool else 1
            for match in matches:
                while len(playing) < room and (piece := match.next_piece()):
                    playing.append((match, self._start(piece)))
                if len(playing) == room:
                    break
            match, future = playing.popleft()
            if match.is_over:
                continue
            played = future.result()
            games = match.count(played)
            for name, thinking in zip(match.table, played.thinking, strict=True):
                self.thinking[name.bot].merge(thinking)
            self._note_faults(match.table, games)
            if match.is_over:
                matches.remove(match)
            yield match.table, games

    def _start(self, piece: Piece) -> Future[PlayedPiece]:
        if not self._pool and self._is_worth_spreading():
            recipes = {name: named.recipe for name, named in self._bots.items() if named.recipe}
            self._pool = PiecePool(self._jobs, self.conditions, recipes)
            self.callback(self._pool.close)
        if self._pool:
            return self._pool.submit(piece)
        done: Future[PlayedPiece] = Future()
        done.set_result(self._play_here(piece))
        return done

    def _play_here(self, piece: Piece) -> PlayedPiece:
        played = play_piece(
            piece, self.conditions, {name.bot: self._bots[name.bot].bot for name in piece.table}
        )
        self._games += len(played.games)
        self._seconds += played.seconds
        return played

    def _is_worth_spreading(self) -> bool:
        if self._jobs == 1 or self._seconds <= _SECONDS_TO_MEASURE:
            return False
        return (self.most_games - self._games) * self._seconds / self._games > _SECONDS_WORTH_SPREADING

    def _results(self) -> Results:
        return {table: match.tally for table, match in self._matches.items() if match.is_over}

    def _can_duplicate(self, table: Table) -> bool:
        return can_duplicate(self._bots[name.bot].kind for name in table)

    def _note_faults(self, table: Table, games: list[PlayedGame]) -> None:
        for game in games:
            for fault in game.faults:
                self.first_faults.setdefault(table[game.seating[fault.seat]].bot, fault)


def _names(bots: Sequence[NamedBot]) -> list[EntrantName]:
    return [EntrantName(named.name, version=None) for named in bots]
