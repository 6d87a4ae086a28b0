"""One round, from the deal until it ends: the rules of play."""

from typing import Final, final

from librt.strings import BytesWriter, read_u16_le, write_u16_le
from mypy_extensions import mypyc_attr

from eights.engine.codes import (
    ANNOUNCED,
    BLOCKED,
    CAPPED,
    DRAW,
    DREW,
    FIRST_PLAY,
    MAX_SEATS,
    MOVE_COUNT,
    NO_CARD,
    NO_MOVE,
    NO_SUIT,
    OUT,
    PASS,
    PASSED,
    PENALISED,
    PLAIN,
    PLAYED,
    PLAYED_IN_RUN,
    RESHUFFLED,
    REVERSED,
    SKIPPED,
    UNFINISHED,
    card_played,
    lowest,
    manner_played,
    named_suit,
    naming,
    only,
    play_move,
    without_lowest,
)
from eights.engine.hand import Hand
from eights.engine.native import i64, u16
from eights.engine.stock import Stock, put
from eights.engine.tables import CardRule, Tables


@final
@mypyc_attr(acyclic=True)
class Round:
    """A state machine: while `ending` is UNFINISHED, `seat` is to make one of `legal_moves()`.

    mypyc reads a `Final` attribute without counting a reference to it.
    """

    def __init__(self, tables: Tables, seats: i64, dealer: i64, stock: Stock) -> None:
        self.tables: Final = tables
        self.seats: i64 = seats
        self.dealer: i64 = dealer
        self.stock = stock
        self.hands: Final[list[Hand]] = [Hand() for _ in range(seats)]  # none is ever replaced
        self.dealt = b""  # in the order of dealing
        self.starter: i64 = NO_CARD
        self.events: Final = BytesWriter()

        self.top: i64 = NO_CARD
        self.buried = BytesWriter()  # the discards under the top one
        self.suit: i64 = NO_SUIT
        self.followers: i64 = 0

        self.seat: i64 = dealer  # only `give_turn` changes it
        self.hand = self.hands[dealer]  # that seat's
        self.direction: i64 = 1
        self.drawn: i64 = 0
        self.debt: i64 = 0
        # The sets of cards that may continue a run; both are empty outside one.
        self.run_by_rank: i64 = 0
        self.run_by_suit: i64 = 0

        self.plays: i64 = 0
        self.idle_passes: i64 = 0
        self.ending: i64 = UNFINISHED

    def deal(self) -> None:
        dealt = BytesWriter()
        seat = self.dealer
        for _ in range(self.seats * self.tables.hand_size):
            seat = self._after(seat)
            card = self.stock.take()
            self.hands[seat].add(card)
            put(dealt, card)
        self.dealt = dealt.getvalue()
        card = self.stock.take()
        while self.tables.cards[card].bit & self.tables.go_on_anything:
            put(self.stock.cards, card)
            card = self.stock.take()
        self.starter = card
        self.set_top(card, NO_SUIT)
        if self.tables.starter_effect:
            self._take_effect()
        else:
            self._next_turn()

    def set_top(self, card: i64, named: i64) -> None:
        self._lay(card, self.tables.cards[card], named)

    def _lay(self, card: i64, rule: CardRule, named: i64) -> None:
        self.top = card
        self.suit = named if rule.wild else rule.suit
        self.followers = rule.followers(self.suit)

    # What may be done

    def legal_moves(self) -> list[int]:
        out = BytesWriter()
        self.write_legal_moves(out)
        written = out.getvalue()
        size: i64 = len(written)
        return [int(read_u16_le(written, place)) for place in range(0, size, 2)]

    def write_legal_moves(self, out: BytesWriter) -> None:
        """Adds two bytes for each, the low one first."""
        cards = self.playable()
        other = self.draw_or_pass(cards)
        announce = self.may_announce()
        while cards:
            card = lowest(cards)
            cards = without_lowest(cards)
            if self.names_suit(card):
                for suit in range(i64(4)):
                    _offer(out, card, naming(suit), announce)
            else:
                _offer(out, card, PLAIN, announce)
        if other != NO_MOVE:
            write_u16_le(out, u16(other))

    def allows(self, move: i64) -> bool:
        """Whether it is among `legal_moves()`. It may be any number at all."""
        cards = self.playable()
        if move < FIRST_PLAY or move >= MOVE_COUNT:
            return move != NO_MOVE and move == self.draw_or_pass(cards)
        card, manner = card_played(move), manner_played(move)
        if not cards & only(card) or (manner >= ANNOUNCED and not self.may_announce()):
            return False
        return self.names_suit(card) == (named_suit(manner) != NO_SUIT)

    def forced_move(self) -> i64:
        """The only legal move, or NO_MOVE if there is a choice."""
        cards = self.playable()
        if not cards:
            return self.draw_or_pass(cards)
        if without_lowest(cards) or self.draw_or_pass(cards) != NO_MOVE or self.may_announce():
            return NO_MOVE
        card = lowest(cards)
        if self.names_suit(card):
            return NO_MOVE
        return play_move(card, PLAIN)

    def is_seen_to_be_forced(self, move: i64) -> bool:
        """Whether `move`, the only legal one, will show every seat that it was. Not for a move in a run.

        It gives the same answer whatever the hidden cards. A card that may start a run is never seen to be
        forced, unless it is the last, since a choice may follow that nobody else knows of.
        """
        if self.debt:
            return self.tables.cards[self.top].answers == 0
        if self.tables.voluntary_draw or (self.drawn > 0 and self.tables.may_keep_drawn):
            return False
        if move in (DRAW, PASS) or self.hand.size == 1:
            return True
        rule = self.tables.cards[card_played(move)]
        return self.drawn > 0 and (rule.run_by_rank | rule.run_by_suit) == 0

    def playable(self) -> i64:
        """The set of cards that the seat to move may lay."""
        held = self.hand.held
        if self.in_run():
            return held & (self.run_by_rank | self.run_by_suit)
        if self.debt:
            return held & self.tables.cards[self.top].answers
        return held & self.followers

    def draw_or_pass(self, playable: i64) -> i64:
        """The legal move that lays no card: never both DRAW and PASS, and NO_MOVE if a card must be laid."""
        if self.in_run():
            return PASS
        if self.debt:
            return DRAW
        if playable and not self.tables.voluntary_draw:
            return PASS if self.drawn and self.tables.may_keep_drawn else NO_MOVE
        return DRAW if self.drawn < self.tables.draw_limit and self.can_draw() else PASS

    def names_suit(self, card: i64) -> bool:
        if not self.tables.wild & only(card):
            return False
        return self.hand.size > 1 or self._cannot_finish_on(self.tables.cards[card])

    def may_announce(self) -> bool:
        return self.tables.last_card_penalty > 0 and self.hand.size == 2

    def can_draw(self) -> bool:
        return len(self.stock.cards) > 0 or (self.tables.reshuffle and len(self.buried) > 0)

    def in_run(self) -> bool:
        return self.run_by_rank != 0 or self.run_by_suit != 0

    def _cannot_finish_on(self, rule: CardRule) -> bool:
        # Laying the card buries another, so with reshuffling there is always a penalty card to draw.
        drawable = self.tables.reshuffle or len(self.stock.cards) > 0
        return self.tables.special_finish_penalty > 0 and rule.special and drawable

    # Doing it

    def apply(self, move: i64) -> None:
        """Make a move, which the caller has taken from the legal ones."""
        if move == DRAW:
            if self.debt:
                self._pay_debt()
            else:
                self._draw(DREW)
                self.drawn += 1
        elif move != PASS:
            self._play(card_played(move), manner_played(move))
        elif self.in_run():
            self._take_effect()
        else:
            self._pass()

    def _play(self, card: i64, manner: i64) -> None:
        rule = self.tables.cards[card]
        hand = self.hand
        silent = self.may_announce() and manner < ANNOUNCED
        hand.remove(card)
        self._record((PLAYED_IN_RUN if self.in_run() else PLAYED) + manner, self.seat, card)
        put(self.buried, self.top)
        self._lay(card, rule, named_suit(manner))
        self.plays += 1
        self.idle_passes = 0

        if hand.size == 0 and not self._cannot_finish_on(rule):
            self.ending = OUT
        elif self.plays == self.tables.max_plays:
            self.ending = CAPPED
        elif hand.size == 0:
            self._penalise(self.tables.special_finish_penalty)
            self._take_effect()
        else:
            if silent:
                self._penalise(self.tables.last_card_penalty)
            self._start_or_narrow_run(rule)
            if not hand.held & (self.run_by_rank | self.run_by_suit):
                self._take_effect()

    def _start_or_narrow_run(self, laid: CardRule) -> None:
        if self.in_run():
            if not self.run_by_rank & laid.bit:
                self.run_by_rank = 0
            if not self.run_by_suit & laid.bit:
                self.run_by_suit = 0
        elif not self.debt:
            self.run_by_rank = laid.run_by_rank
            self.run_by_suit = laid.run_by_suit

    def _take_effect(self) -> None:
        """End the turn in which the top card was laid."""
        rule = self.tables.cards[self.top]
        self.run_by_rank = 0
        self.run_by_suit = 0
        if rule.draw and self.can_draw():
            self.debt += rule.draw
        else:
            self.debt = 0
        if rule.reverse:
            self.direction = -self.direction
            self._record(REVERSED, self.seat, NO_CARD)
        elif rule.skip:
            self._next_turn()
            self._record(SKIPPED, self.seat, NO_CARD)
        if rule.again:
            self.drawn = 0
        else:
            self._next_turn()

    def _pay_debt(self) -> None:
        self._penalise(self.debt)
        self.debt = 0
        if not self.tables.cards[self.top].keeps_turn:
            self._next_turn()

    def _pass(self) -> None:
        self._record(PASSED, self.seat, NO_CARD)
        if not self.can_draw():
            self.idle_passes += 1
        if self.idle_passes > self.seats:
            self.ending = BLOCKED
        else:
            self._next_turn()

    def _penalise(self, count: i64) -> None:
        while count and self.can_draw():
            self._draw(PENALISED)
            count -= 1

    def _draw(self, kind: i64) -> None:
        if len(self.stock.cards) == 0:
            self.stock.cards, self.buried = self.buried, self.stock.cards
            self._record(RESHUFFLED, 0, NO_CARD)
        card = self.stock.take()
        self.hand.add(card)
        self._record(kind, self.seat, card)
        self.idle_passes = 0

    def give_turn(self, seat: i64) -> None:
        self.seat = seat
        self.hand = self.hands[seat]

    def _next_turn(self) -> None:
        self.give_turn(self._after(self.seat))
        self.drawn = 0

    def _after(self, seat: i64) -> i64:
        following = seat + self.direction
        if following == self.seats:
            return 0
        return self.seats - 1 if following < 0 else following

    def _record(self, kind: i64, seat: i64, card: i64) -> None:
        write_u16_le(self.events, u16(kind * MAX_SEATS + seat | card << 8))

    def copy(self, stock: Stock) -> "Round":
        """The same position over `stock`."""
        twin = Round(self.tables, self.seats, self.dealer, stock)
        for seat in range(self.seats):
            twin.hands[seat].become(self.hands[seat])
        if len(self.events) > 0:
            twin.events.write(self.events.getvalue())
        if len(self.buried) > 0:
            twin.buried.write(self.buried.getvalue())
        twin.dealt, twin.starter = self.dealt, self.starter
        twin.top, twin.suit, twin.followers = self.top, self.suit, self.followers
        twin.give_turn(self.seat)
        twin.direction, twin.drawn, twin.debt = self.direction, self.drawn, self.debt
        twin.run_by_rank, twin.run_by_suit = self.run_by_rank, self.run_by_suit
        twin.plays, twin.idle_passes, twin.ending = self.plays, self.idle_passes, self.ending
        return twin


def _offer(out: BytesWriter, card: i64, manner: i64, announce: bool) -> None:
    if announce:
        write_u16_le(out, u16(play_move(card, manner + ANNOUNCED)))
    write_u16_le(out, u16(play_move(card, manner)))
