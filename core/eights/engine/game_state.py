"""A game: the cut, round after round, the totals and the winners."""

from collections.abc import Collection
from typing import Final, final

from librt.strings import BytesWriter
from mypy_extensions import mypyc_attr

from eights.engine.codes import CARD_KINDS, NO_MOVE, OUT, UNFINISHED, lowest, only, rank_of, without_lowest
from eights.engine.native import i64
from eights.engine.replay import start_replay, write_round
from eights.engine.round import Round
from eights.engine.stock import Dice, Stock, digits, pile_of, put
from eights.engine.tables import Tables

MAX_ROUNDS: Final = 200
PLAIN_DECK: Final = bytes(range(52))
_MORE: Final = 255


def cut_for_dealer(seats: i64, stock: Stock) -> i64:
    """Everyone cuts a card from `stock`. The lowest deals, and those tied for it cut again."""
    cutting: i64 = only(seats) - 1  # a set of seats, as of cards
    while without_lowest(cutting):
        cut = BytesWriter()
        low: i64 = CARD_KINDS
        rest, cutting = cutting, i64(0)
        while rest:
            card = stock.take()
            put(cut, card)
            if rank_of(card) < low:
                low, cutting = rank_of(card), i64(0)
            if rank_of(card) == low:
                cutting |= rest & -rest
            rest = without_lowest(rest)
        stock.cards.write(cut.getvalue())
    return lowest(cutting)


def deal_round(tables: Tables, seats: i64, dealer: i64, key: bytes, number: i64) -> Round:
    """Round `number`, from 1. Its cards follow from the key alone, whatever happened before."""
    dice = Dice(key + b" round " + digits(number))
    round_ = Round(tables, seats, dealer, Stock(pile_of(tables.deck), dice))
    round_.deal()
    return round_


def deal_first_round(tables: Tables, seats: i64, key: bytes) -> Round:
    dealer = cut_for_dealer(seats, Stock(pile_of(PLAIN_DECK), Dice(key + b" cut")))
    return deal_round(tables, seats, dealer, key, 1)


def read_choices(written: bytes) -> list[int]:
    """The moves in `GameState.choices`. Each is the sum of its bytes, of which all but the last are 255."""
    moves: list[int] = []
    move = 0
    for byte in written:
        move += byte
        if byte != _MORE:
            moves.append(move)
            move = 0
    return moves


@final
@mypyc_attr(acyclic=True)
class GameState:
    """A game whose every card follows from `key`. `resumed` stands in for the cut and the first deal.

    Unless it is `spelled_out` it has no `replay`, and plays more quickly.
    """

    def __init__(
        self,
        tables: Tables,
        seats: i64,
        key: bytes,
        resumed: Round | None = None,
        *,
        spelled_out: bool = True,
    ) -> None:
        self.tables: Final = tables
        self.seats = seats
        self.key = key
        if resumed is None:
            resumed = deal_first_round(tables, seats, key)
        self.round: Round = resumed
        self.round_number = 1
        self.first_dealer = resumed.dealer
        self.over = False
        self.totals: list[int] = [0] * seats
        self.rounds_won: list[int] = [0] * seats
        # Of the finished rounds; `points` holds one entry for each round and seat.
        self.endings: list[int] = []
        self.points: list[int] = []
        self.record: BytesWriter | None = start_replay(seats) if spelled_out else None
        self.choices: Final = BytesWriter()

    @property
    def seat(self) -> i64:
        return self.round.seat

    def legal_moves(self) -> list[int]:
        return [] if self.over else self.round.legal_moves()

    def apply(self, move: i64) -> None:
        """Make a move, which the caller has taken from the legal ones."""
        now = self.round
        now.apply(move)
        if now.ending != UNFINISHED:
            self._score_round()

    def choose(self, move: i64) -> None:
        """Make a move that wasn't forced, and add it to `choices`."""
        rest = move
        while rest >= _MORE:
            put(self.choices, _MORE)
            rest -= _MORE
        put(self.choices, rest)
        self.apply(move)

    def make_forced_moves(self) -> None:
        """Up to the next choice, or the end."""
        while not self.over and (move := self.round.forced_move()) != NO_MOVE:
            self.apply(move)

    def _score_round(self) -> None:
        ended = self.round
        for seat in range(self.seats):
            points = ended.hands[seat].points(self.tables)
            total = self.totals[seat] = self.totals[seat] + points
            self.points.append(points)
            if total >= self.tables.target_score:
                self.over = True
        if ended.ending == OUT:
            self.rounds_won[ended.seat] = self.rounds_won[ended.seat] + 1
        self.endings.append(ended.ending)
        if self.record is not None:
            write_round(self.record, ended, self.points[-self.seats :])

        if self.round_number == MAX_ROUNDS:
            self.over = True
        if not self.over:
            self.round_number += 1
            dealer = (ended.dealer + 1) % self.seats
            self.round = deal_round(self.tables, self.seats, dealer, self.key, self.round_number)

    def winners(self, forfeited: Collection[int] = ()) -> list[int]:
        """The seats that share a finished game. A forfeited seat never wins."""
        if self.tables.one_round and self.round.ending == OUT and self.round.seat not in forfeited:
            return [self.round.seat]
        winners: list[int] = []
        fewest = 0
        for seat in range(len(self.totals)):
            total = self.totals[seat]
            if forfeited and seat in forfeited:
                continue
            if not winners or total < fewest:
                winners, fewest = [seat], total
            elif total == fewest:
                winners.append(seat)
        return winners

    def replay(self) -> bytes:
        """The finished rounds, for `read_replay`."""
        assert self.record is not None
        return self.record.getvalue()

    def copy(self) -> "GameState":
        twin = GameState(self.tables, self.seats, self.key, self.round.copy(self.round.stock.copy()))
        twin.round_number, twin.first_dealer, twin.over = self.round_number, self.first_dealer, self.over
        twin.totals, twin.rounds_won = self.totals.copy(), self.rounds_won.copy()
        twin.endings, twin.points = self.endings.copy(), self.points.copy()
        twin.record = None if self.record is None else pile_of(self.record.getvalue())
        twin.choices.write(self.choices.getvalue())
        return twin
