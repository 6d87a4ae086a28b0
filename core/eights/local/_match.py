"""One table's match on this machine: cut into pieces, and counted as they come back."""

from collections import Counter

from eights.arena.records import Cause, PlayedGame
from eights.formats import Format, Table
from eights.local._pieces import Piece, PlayedPiece
from eights.ranking.duel import NOTHING_TESTED
from eights.ranking.tallies import tally_games

# A piece starts small, so that the progress bar moves, and grows, since each one loads the bots again.
_FIRST_PIECE, _SLOW_PIECE, _LARGEST_PIECE = 4, 32, 2048
_QUICK_SECONDS = 0.5
_BROKEN_SHARE = 0.75
_STALLS = (Cause.TIMEOUT, Cause.UNREACHABLE)


class LocalMatch:
    """It ends early if a bot forfeits most of the first piece: a thousand more forfeits would tell nothing.

    `broken` then has that bot's name.
    """

    def __init__(self, format: Format, table: Table, *, duplicate: bool) -> None:
        self.table = table
        self.tally = tally_games([], len(table))
        self.broken: set[str] = set()
        self._format = format
        self._duplicate = duplicate
        self._test, self._tested = format.stopping_test, NOTHING_TESTED
        self._deals, self._cut, self._counted = format.match_deals, 0, 0
        self._size = _FIRST_PIECE

    @property
    def is_over(self) -> bool:
        return self._counted >= self._deals

    def next_piece(self) -> Piece | None:
        """None once all are handed out, and while the first is being played."""
        if self._cut >= self._deals or (self._cut and not self._counted):
            return None
        deals = range(self._cut, min(self._cut + self._size, self._deals))
        self._cut = deals.stop
        return Piece(self.table, self._duplicate, deals)

    def count(self, played: PlayedPiece) -> list[PlayedGame]:
        """Take in the next piece in order, and give those of its games that belong to the match."""
        games, first = played.games, not self._counted
        self._resize(played)
        if self._test:
            self._tested = self._test.advance(self._tested, games)
            if self._test.decides(self._tested):
                self._deals = self._tested.deals
                games = [game for game in games if game.deal < self._deals]
        self._counted += len(games) // len(self.table)
        self.tally = self.tally.plus(tally_games(games, len(self.table)))
        if first and not self.is_over and (broken := self._forfeiting_most(games)):
            self.broken, self._deals = broken, self._counted
        elif self.is_over and self._format.in_stages:
            self._deals += self._format.extra_deals(self.tally)
        return games

    def _resize(self, played: PlayedPiece) -> None:
        deals = len(played.games) // len(self.table)
        if any(fault.cause in _STALLS for game in played.games for fault in game.faults):
            self._size = _LARGEST_PIECE  # A bot that stalls is waited for anew in each piece.
        elif deals < _SLOW_PIECE or played.seconds < _QUICK_SECONDS:
            self._size = max(self._size, min(deals * 2, _LARGEST_PIECE))

    def _forfeiting_most(self, games: list[PlayedGame]) -> set[str]:
        forfeits = Counter(
            self.table[game.seating[fault.seat]].bot for game in games for fault in game.faults
        )
        return {name for name, number in forfeits.items() if number >= _BROKEN_SHARE * len(games)}
