"""The table after each event of a round, worked out from the round's record."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from eights.engine.cards import CARD_IDS, Card
from eights.engine.events import Event
from eights.engine.replay import RoundReplay
from eights.engine.rules import Rules

_PILE_CARDS_ON_SHOW = 3
_NOT_MOVES = ("reshuffle", "skip", "reverse")


@dataclass(frozen=True)
class Frame:
    hands: tuple[tuple[Card, ...], ...]
    """By seat, each in the order of suits and ranks."""
    pile_top: tuple[Card, ...]
    """The last few discards, the top one last."""
    pile: int
    stock: int
    suit: str | None
    """The suit to follow; None when any card may."""
    named: bool
    direction: int
    debt: int
    mover: int | None
    """The next seat to lay a card, take one or pass; None once the round is over."""
    unfinished_play: bool
    """Whether a run goes on, or its player pays a penalty, before the last card laid takes effect."""


def frames_of(record: RoundReplay, rules: Rules) -> list[Frame]:
    """Frame k is the table after k events, so the first is the deal."""
    table = _Position(record, rules)
    frames = [table.frame(0)]
    for done, event in enumerate(record.events, 1):
        table.apply(event)
        frames.append(table.frame(done))
    return frames


class _Position:
    """No event records a debt, so a draw card waits in `_pending_draw` until it is seen to take effect."""

    def __init__(self, record: RoundReplay, rules: Rules) -> None:
        self._rules = rules
        self._events: Sequence[Event] = record.events
        self._hands = [list(hand) for hand in record.hands]
        self._pile = [record.starter]
        self._stock = len(rules.deck) - sum(map(len, record.hands)) - 1
        self._named_suit: str | None = None
        self._direction = 1
        self._debt = 0
        self._last_player: int | None = record.dealer
        self._pending_draw = rules.effect_of(record.starter).draw if rules.starter_effect else 0

    def apply(self, event: Event) -> None:
        if event.type == "reshuffle":
            self._stock += len(self._pile) - 1
            del self._pile[:-1]
        elif event.type == "reverse":
            self._direction = -self._direction
        elif event.seat is not None and event.card is not None:
            if event.type == "play":
                self._lay(event.seat, event.card, event.suit)
            else:
                self._take(event.seat, event.card)

    def _lay(self, seat: int, card: Card, named_suit: str | None) -> None:
        self._hands[seat].remove(card)
        self._pile.append(card)
        self._named_suit = named_suit
        self._last_player = seat
        effect = self._rules.effect_of(card)
        self._pending_draw = effect.draw
        if not effect.stacks:
            self._debt = 0

    def _take(self, seat: int, card: Card) -> None:
        self._hands[seat].append(card)
        self._stock -= 1
        if self._debt and seat != self._last_player:
            self._debt -= 1

    def frame(self, done: int) -> Frame:
        """Call once after each event: it also updates the debt."""
        coming = next(self._moves_after(done), None)
        unfinished = (
            coming is not None
            and coming.seat == self._last_player
            and (coming.run or coming.type == "penalty")
        )
        if coming is None:
            self._debt = 0
        elif not unfinished:
            self._add_pending_draw()
        top = self._pile[-1]
        return Frame(
            hands=tuple(tuple(sorted(hand, key=CARD_IDS.__getitem__)) for hand in self._hands),
            pile_top=tuple(self._pile[-_PILE_CARDS_ON_SHOW:]),
            pile=len(self._pile),
            stock=self._stock,
            suit=self._named_suit or (None if top.rank == "X" else top.suit),
            named=self._named_suit is not None,
            direction=self._direction,
            debt=self._debt,
            mover=coming.seat if coming else None,
            unfinished_play=unfinished,
        )

    def _moves_after(self, done: int) -> Iterator[Event]:
        later = (self._events[index] for index in range(done, len(self._events)))
        return (event for event in later if event.type not in _NOT_MOVES)

    def _add_pending_draw(self) -> None:
        self._debt += self._pending_draw
        self._pending_draw = 0
        if not self._stock and not (self._rules.reshuffle and len(self._pile) > 1):
            self._debt = 0
