"""A round robin on this machine, scored by the same code as a server's."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from eights.arena.endpoints import HttpBot
from eights.arena.match import play_deals
from eights.arena.records import Cause, Clock, Fault, PlayedGame
from eights.cli.local.bots import NamedBot
from eights.engine.deals import Dealing, label
from eights.engine.rules import Rules
from eights.ranking.schedules import round_robin
from eights.ranking.scoreboard import EntrantName, Scoreboard
from eights.ranking.standings import Standings, compute_standings
from eights.ranking.tallies import MatchTally, tally_games

# A piece starts small, so that the progress bar moves, and grows, since each one loads the bots again.
_FIRST_PIECE, _SLOW_PIECE, _LARGEST_PIECE = 4, 32, 2048
_QUICK_SECONDS = 1.0
_BROKEN_SHARE = 0.75
_STALLS = (Cause.TIMEOUT, Cause.UNREACHABLE)


@dataclass
class LocalTournament:
    """By bots' names: `first_faults`, and in `broken` those that had a match cut short."""

    entrants: Sequence[NamedBot]
    table_size: int
    rules: Rules
    clock: Clock
    seed: str
    first_faults: dict[str, Fault] = field(default_factory=dict)
    broken: set[str] = field(default_factory=set)
    _tallies: dict[tuple[NamedBot, ...], MatchTally] = field(default_factory=dict)

    def tables(self) -> list[tuple[NamedBot, ...]]:
        schedule = round_robin(len(self.entrants), self.table_size)
        return [tuple(self.entrants[place] for place in table) for table in schedule]

    def play(self, table: tuple[NamedBot, ...], deals: int) -> Iterator[list[PlayedGame]]:
        """Play and count a table's match, giving its games a piece at a time.

        It ends early if a bot forfeits most of the first piece: a thousand more forfeits would tell nothing.
        """
        done, size = 0, _FIRST_PIECE
        while done < deals:
            piece, started = range(done, min(done + size, deals)), time.monotonic()
            games = self._play(table, piece)
            tally, so_far = tally_games(games, self.table_size), self._tallies.get(table)
            self._tallies[table] = so_far.plus(tally) if so_far else tally
            self._note_faults(table, games)
            yield games
            if not done and piece.stop < deals and (broken := _forfeiting_most(table, games)):
                self.broken |= broken
                return
            done = piece.stop
            if any(fault.cause in _STALLS for game in games for fault in game.faults):
                size = _LARGEST_PIECE  # A bot that stalls is waited for anew in each piece.
            elif size < _SLOW_PIECE or time.monotonic() - started < _QUICK_SECONDS:
                size = min(size * 2, _LARGEST_PIECE)

    def play_one_game(self, table: tuple[NamedBot, ...]) -> PlayedGame:
        """The first game of the table's match."""
        games = self._play(table, range(1), rotations=range(1))
        self._note_faults(table, games)
        return games[0]

    def standings(self, *, finished: bool) -> Standings:
        board = Scoreboard(_names(self.entrants), self.table_size)
        for table, tally in self._tallies.items():
            board.add_match(_names(table), tally)
        return compute_standings(board, finished=finished)

    def _play(
        self, table: tuple[NamedBot, ...], deals: range, rotations: range | None = None
    ) -> list[PlayedGame]:
        bots = [named.bot for named in table]
        duplicate = not any(isinstance(bot, HttpBot) for bot in bots)
        dealing = Dealing(self.seed, [label(named.name, 1) for named in table], duplicate=duplicate)
        return play_deals(bots, dealing, deals, self.rules, self.clock, rotations=rotations)

    def _note_faults(self, table: tuple[NamedBot, ...], games: list[PlayedGame]) -> None:
        for game in games:
            for fault in game.faults:
                self.first_faults.setdefault(table[game.seating[fault.seat]].name, fault)


def _forfeiting_most(table: tuple[NamedBot, ...], games: list[PlayedGame]) -> set[str]:
    forfeits = Counter(table[game.seating[fault.seat]].name for game in games for fault in game.faults)
    return {name for name, number in forfeits.items() if number >= _BROKEN_SHARE * len(games)}


def _names(entrants: Sequence[NamedBot]) -> list[EntrantName]:
    return [EntrantName(named.name, version=None) for named in entrants]
