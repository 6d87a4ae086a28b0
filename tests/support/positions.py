"""Positions written in card notation, and what comes of them."""

from eights import Rules
from eights.engine.cards import CARDS, MOVES, parse_card, parse_move, parse_suit
from eights.engine.codes import ENDINGS, UNFINISHED
from eights.engine.events import read_events
from eights.engine.game_state import GameState
from eights.engine.round import Round
from eights.engine.stock import Dice, Stock, pile_of
from eights.engine.tables import tables_for


def codes_of(cards):
    return bytes(parse_card(card) for card in cards.split())


def stacked(cards, deck=None):
    """A stock that gives `cards` first. Without a deck it holds nothing else."""
    stock = Stock(pile_of(deck or codes_of(cards)), Dice(b"test"))
    stock.stacked = codes_of(cards)
    return stock


def event_text(event):
    """Such as "0 play 8S:H!", "1 draw 2C" or "0 run 7D"."""
    card = (event.card or "") + (f":{event.suit}" if event.suit else "") + "!" * event.announced
    words = ["" if event.seat is None else str(event.seat), "run" if event.run else event.type, card]
    return " ".join(word for word in words if word)


class Position:
    """Seat 0 is to move, holding the first hand. Any keyword not named here is an option of the rules."""

    def __init__(self, *hands, top, named=None, stock="", buried="", totals=None, **options):
        tables = tables_for(Rules().with_options(options))
        now = Round(tables, len(hands), len(hands) - 1, stacked(stock))
        for seat, hand in enumerate(hands):
            for card in codes_of(hand):
                now.hands[seat].add(card)
        now.set_top(parse_card(top), parse_suit(named))
        now.give_turn(0)
        now.starter, now.buried = now.top, pile_of(codes_of(buried))
        self._begin(now, totals)

    @classmethod
    def dealt(cls, cards, *, seats=2, dealer=0, **options):
        """A new round from a whole deck that starts with `cards`."""
        tables = tables_for(Rules().with_options(options))
        now = Round(tables, seats, dealer, stacked(cards, tables.deck))
        now.deal()
        position = cls.__new__(cls)
        position._begin(now, None)
        return position

    def _begin(self, now, totals):
        self.round = now
        self.game = GameState(now.tables, now.seats, b"test", now)
        self.game.totals = totals or self.game.totals

    def after(self, moves):
        """Make each move, which must be legal."""
        for move in moves.split():
            assert move in self.moves.split(), f"{move} is not among {self.moves}"
            self.game.apply(parse_move(move))
        return self

    @property
    def moves(self):
        return "" if self.ending else " ".join(MOVES[move] for move in self.round.legal_moves())

    @property
    def seat(self):
        return self.round.seat

    @property
    def events(self):
        return ", ".join(event_text(event) for event in read_events(self.round.events.getvalue()))

    @property
    def ending(self):
        return None if self.round.ending == UNFINISHED else ENDINGS[self.round.ending]

    def hand(self, seat):
        return " ".join(CARDS[card] for card in self.round.hands[seat].cards())
