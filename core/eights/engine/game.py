"""A game: the cut, round after round, the totals and the winners."""

from collections.abc import Collection
from typing import Final

from eights.engine.codes import OUT, UNFINISHED, rank_of
from eights.engine.replay import join_rounds, write_round
from eights.engine.round import Round
from eights.engine.stock import Dice, Stock
from eights.engine.tables import Tables

MAX_ROUNDS: Final = 200
PLAIN_DECK: Final = list(range(52))


def cut_for_dealer(seats: int, stock: Stock) -> int:
    """Everyone cuts a card from `stock`. The lowest deals, and those tied for it cut again."""
    cutting = list(range(seats))
    while len(cutting) > 1:
        cards = [stock.take() for _ in cutting]
        stock.cards.extend(cards)
        low = min([rank_of(card) for card in cards])
        cutting = [cutting[place] for place in range(len(cards)) if rank_of(cards[place]) == low]
    return cutting[0]


def deal_round(tables: Tables, seats: int, dealer: int, key: bytes, number: int) -> Round:
    """Round `number`, from 1. Its cards follow from the key alone, whatever happened before."""
    dice = Dice(key + b"round" + number.to_bytes(4, "big"))
    round_ = Round(tables, seats, dealer, Stock(tables.deck.copy(), dice))
    round_.deal()
    return round_


class GameState:
    """A game whose every card follows from `key`. `resumed` stands in for the cut and the first deal."""

    def __init__(self, tables: Tables, seats: int, key: bytes, resumed: Round | None = None) -> None:
        self.tables = tables
        self.seats = seats
        self.key = key
        if resumed is None:
            dealer = cut_for_dealer(seats, Stock(PLAIN_DECK.copy(), Dice(key + b"cut")))
            resumed = deal_round(tables, seats, dealer, key, 1)
        self.round: Round = resumed
        self.round_number = 1
        self.first_dealer = resumed.dealer
        self.over = False
        self.totals: list[int] = [0] * seats
        self.rounds_won: list[int] = [0] * seats
        # Of the finished rounds; `points` holds one entry for each round and seat.
        self.endings: list[int] = []
        self.points: list[int] = []
        self.records: list[bytes] = []

    @property
    def seat(self) -> int:
        return self.round.seat

    def legal_moves(self) -> list[int]:
        return [] if self.over else self.round.legal_moves()

    def apply(self, move: int) -> None:
        """Make a move, which the caller has taken from the legal ones."""
        self.round.apply(move)
        if self.round.ending != UNFINISHED:
            self._score_round()

    def _score_round(self) -> None:
        ended = self.round
        points = [hand.points(self.tables) for hand in ended.hands]
        for seat in range(self.seats):
            self.totals[seat] += points[seat]
            if self.totals[seat] >= self.tables.target_score:
                self.over = True
        if ended.ending == OUT:
            self.rounds_won[ended.seat] += 1
        self.endings.append(ended.ending)
        self.points.extend(points)
        self.records.append(
            write_round(ended.dealer, ended.ending, ended.starter, points, ended.dealt, ended.events)
        )

        if self.round_number == MAX_ROUNDS:
            self.over = True
        if not self.over:
            self.round_number += 1
            dealer = (ended.dealer + 1) % self.seats
            self.round = deal_round(self.tables, self.seats, dealer, self.key, self.round_number)

    def winners(self, forfeited: Collection[int] = ()) -> list[int]:
        """The seats that share a finished game. A forfeited seat never wins."""
        standing = [seat for seat in range(self.seats) if seat not in forfeited]
        if not standing:
            return []
        if self.tables.one_round and self.round.ending == OUT and self.round.seat in standing:
            return [self.round.seat]
        fewest = min([self.totals[seat] for seat in standing])
        return [seat for seat in standing if self.totals[seat] == fewest]

    def replay(self) -> bytes:
        """The finished rounds, as they are stored."""
        return join_rounds(self.seats, self.records)

    def copy(self) -> "GameState":
        twin = GameState(self.tables, self.seats, self.key, self.round.copy(self.round.stock.copy()))
        twin.round_number, twin.first_dealer, twin.over = self.round_number, self.first_dealer, self.over
        twin.totals, twin.rounds_won = self.totals.copy(), self.rounds_won.copy()
        twin.endings, twin.points, twin.records = self.endings.copy(), self.points.copy(), self.records.copy()
        return twin
