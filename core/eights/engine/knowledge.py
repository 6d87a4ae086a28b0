"""What a view tells about the hidden cards, and full positions that agree with it."""

from typing import final

from librt.strings import BytesWriter
from mypy_extensions import mypyc_attr

from eights.engine.cards import MOVE_IDS
from eights.engine.codes import (
    ALL_CARDS,
    DREW,
    MANNERS,
    MAX_SEATS,
    NO_CARD,
    PASSED,
    PENALISED,
    PLAYED,
    PLAYED_IN_RUN,
    RESHUFFLED,
    named_suit,
    size_of,
)
from eights.engine.game_state import GameState
from eights.engine.native import i64
from eights.engine.round import Round
from eights.engine.stock import Dice, Stock, pile_of, put, take_at
from eights.engine.view import View, history_log, visible_round


@final
@mypyc_attr(acyclic=True)
class Knowledge:
    """Reads the history as a card counter would.

    `hidden[seat]` has a set for each card that the seat holds, oldest first: the cards it could be.
    A seat that had to draw or pass held nothing playable, and a card drawn after a reshuffle is one of
    the old discards.
    """

    def __init__(self, view: View) -> None:
        self.position: Round = visible_round(view, Stock(BytesWriter(), Dice(b"")))
        self.stock_size: int = view.stock_size
        self.hidden: list[list[int]] = [[ALL_CARDS] * view.rules.hand_size for _ in view.hand_sizes]
        self._unseen = b""
        self.legal: list[int] = [MOVE_IDS[move] for move in view.legal_moves]
        self._places: list[tuple[int, int]] = []

        self.position.events.write(history_log(view))
        self._read_history()
        self._count_cards(list(view.hand_sizes))
        self._resume_turn()

    def _read_history(self) -> None:
        now = self.position
        tables, events = now.tables, now.events.getvalue()
        top = now.starter
        followers = tables.cards[top].followers(tables.cards[top].suit)
        in_stock = ALL_CARDS
        just_drew = False
        for place in range(0, len(events), 2):
            kind, card = events[place] // MAX_SEATS, events[place + 1]
            hand = self.hidden[events[place] % MAX_SEATS]
            if kind == RESHUFFLED:
                in_stock = self._reshuffle()
                continue
            if kind in (DREW, PASSED) and not tables.voluntary_draw:
                kept = 1 if kind == PASSED and just_drew and tables.may_keep_drawn else 0
                for held in range(len(hand) - kept):
                    hand[held] &= ~followers
            if kind in (DREW, PENALISED):
                hand.append(in_stock)
            elif kind >= PLAYED:
                _forget(hand, card)
                put(now.buried, top)
                now.plays += 1
                top = card
                rule = tables.cards[card]
                named = named_suit((kind - PLAYED) % MANNERS)
                followers = rule.followers(named if rule.wild else rule.suit)
            just_drew = kind == DREW
            now.idle_passes = now.idle_passes + 1 if kind == PASSED else 0

    def _reshuffle(self) -> int:
        """Turn the buried cards into the stock, and return the set of them."""
        buried = list(self.position.buried.getvalue())
        elsewhere = list(self.position.tables.deck)
        for card in buried:
            if card in elsewhere:
                elsewhere.remove(card)
        possible = _set_of(elsewhere)
        for hand in self.hidden:
            for held in range(len(hand)):
                hand[held] &= possible
        self.position.buried.truncate(0)
        return _set_of(buried)

    def _count_cards(self, sizes: list[int]) -> None:
        now = self.position
        unseen = list(now.tables.deck)
        for card in [now.top, *now.hand.cards(), *now.buried.getvalue()]:
            if card not in unseen:
                raise ValueError("this view can't occur: it shows a card more often than the deck holds it")
            unseen.remove(card)
        sizes[now.seat] = 0
        if sum(sizes) + self.stock_size > len(unseen):
            raise ValueError("this view can't occur: its hands and stock hold more cards than the deck")
        self._unseen = bytes(unseen)
        possible = _set_of(unseen)
        ranked: list[tuple[int, int, int]] = []
        for seat in range(now.seats):
            # A view made up for a test may have hands that its history doesn't explain.
            hand = (self.hidden[seat] + [ALL_CARDS] * sizes[seat])[: sizes[seat]]
            self.hidden[seat] = [cards & possible for cards in hand]
            ranked += [(size_of(cards), seat, cards) for cards in self.hidden[seat]]
        # Filling the narrowest places first seldom leaves a later one without a card.
        self._places = [(seat, cards) for _, seat, cards in sorted(ranked)]
        if self.stock_size or (now.tables.reshuffle and len(now.buried) > 0):
            now.idle_passes = 0

    def _resume_turn(self) -> None:
        """Take up the seat's run, if its legal moves show that it is in one."""
        now = self.position
        events = now.events.getvalue()
        by_rank: i64 = 0
        by_suit: i64 = 0
        laid: i64 = 0
        for place in range(len(events) - 2, -1, -2):
            kind = events[place] // MAX_SEATS
            if kind < PLAYED:
                if kind in (PENALISED, RESHUFFLED):
                    continue
                return
            if events[place] % MAX_SEATS != now.seat:
                return
            rule = now.tables.cards[events[place + 1]]
            laid |= rule.bit
            if kind < PLAYED_IN_RUN:
                by_rank, by_suit = rule.run_by_rank, rule.run_by_suit
                break
        if laid:
            now.run_by_rank = 0 if laid & ~by_rank else by_rank
            now.run_by_suit = 0 if laid & ~by_suit else by_suit
            now.stock.cards = pile_of(bytes(self.stock_size))
            if now.legal_moves() != self.legal:
                now.run_by_rank = now.run_by_suit = 0

    def sample(self, dice: Dice) -> Round:
        """The round with the hidden cards dealt at random, as the history allows."""
        free = pile_of(self._unseen)
        chosen: list[int] = []
        for place in range(len(self._places)):
            chosen.append(NO_CARD)
            if not self._fill(place, chosen, free, dice, [False] * len(chosen)):
                chosen[place] = dice.take(free)
        full = self.position.copy(Stock(free, dice))
        for place in range(len(chosen)):
            full.hands[self._places[place][0]].add(chosen[place])
        while len(free) > self.stock_size:
            put(full.buried, dice.take(free))
        return full

    def _fill(self, place: int, chosen: list[int], free: BytesWriter, dice: Dice, tried: list[bool]) -> bool:
        """Give a place a free card that it could hold, or else one from a place that can take another."""
        possible = self._places[place][1]
        tried[place] = True
        for left in range(len(free), 0, -1):
            pick = dice.below(left)
            free[pick], free[left - 1] = free[left - 1], free[pick]
            card = int(free[left - 1])
            if possible >> card & 1:
                take_at(free, left - 1)
                chosen[place] = card
                return True
        for other in range(len(chosen)):
            card = chosen[other]
            if not tried[other] and possible >> card & 1 and self._fill(other, chosen, free, dice, tried):
                chosen[place] = card
                return True
        return False


def sample_game(view: View, key: bytes) -> GameState:
    """A whole game that agrees with the view, and whose hidden and future cards follow from `key`."""
    full = Knowledge(view).sample(Dice(key + b" sample"))
    game = GameState(full.tables, full.seats, key, full)
    game.round_number, game.totals = view.round, list(view.totals)
    return game


def _forget(hand: list[int], card: int) -> None:
    """Take out the oldest place that could have held the card, which rules out no true hand."""
    for place in range(len(hand)):
        if hand[place] >> card & 1:
            hand.pop(place)
            return
    if hand:
        hand.pop()


def _set_of(cards: list[int]) -> int:
    members = 0
    for card in cards:
        members |= 1 << card
    return members
