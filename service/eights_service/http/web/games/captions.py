"""A round's events in words, each with its reason."""

from collections.abc import Sequence

from eights.engine.events import Event
from eights.engine.replay import RoundReplay
from eights.engine.rules import Rules
from eights_service.http.web.games.frames import Frame

_SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
_RANKS = {"A": "ace", "T": "10", "J": "jack", "Q": "queen", "K": "king"}
_ENDINGS = {"blocked": "nobody can move", "capped": "it has reached the most cards a round may last"}
_CAUSES = {
    "illegal_move": "an illegal move",
    "bad_reply": "a bad reply",
    "exception": "an exception",
    "timeout": "out of time",
    "memory": "out of memory",
    "unreachable": "unreachable",
}


def card_name(card: str) -> str:
    return "a joker" if card == "XX" else f"the {_RANKS.get(card[0], card[0])} of {_SUITS[card[1]]}"


def move_in_words(move: str) -> str:
    """As it follows "would"."""
    if move in ("draw", "pass"):
        return str(move)
    card, _, suit = move.removesuffix("!").partition(":")
    naming = f", naming {_SUITS[suit]}" if suit else ""
    return f"play {card_name(card)}{naming}{', and call the last card' if move.endswith('!') else ''}"


def cause_in_words(cause: str) -> str:
    return _CAUSES[cause]


def captions_of(
    record: RoundReplay, frames: Sequence[Frame], rules: Rules, names: Sequence[str], *, public: bool = False
) -> list[str]:
    """What led to each frame, and why. A `public` caption doesn't name a card that was drawn."""
    narrator = _Narrator(record, frames, rules, names, public)
    return [narrator.deal(), *map(narrator.event, range(len(record.events)))]


class _Narrator:
    """Tells the events in order, remembering the last card laid, which is the cause of what follows."""

    def __init__(
        self, record: RoundReplay, frames: Sequence[Frame], rules: Rules, names: Sequence[str], public: bool
    ) -> None:
        self._record, self._frames, self._rules = record, frames, rules
        self._names, self._public = names, public
        self._cause, self._player = record.starter, record.dealer
        self._cards_left = len(record.hands[record.dealer])
        self._drawn = 0

    def deal(self) -> str:
        starter = self._record.starter
        acts = self._rules.starter_effect and self._rules.effect_of(starter)
        sentence = f"{self._names[self._record.dealer]} deals, and turns up {card_name(starter)}"
        return sentence + (f", which takes effect{self._debt_after(self._frames[0])}." if acts else ".")

    def event(self, index: int) -> str:
        event = self._record.events[index]
        if event.seat is None:
            return "The discards are shuffled into a new stock."
        before, after = self._frames[index : index + 2]
        sentence = f"{self._names[event.seat]} {self._action(event, event.seat, before, after)}"
        if index + 1 < len(self._record.events) or not self._record.ending:
            return f"{sentence}."
        if self._record.ending == "out":
            return f"{sentence}, and is out."
        return f"{sentence}. The round is {self._record.ending}: {_ENDINGS[self._record.ending]}."

    def _action(self, event: Event, seat: int, before: Frame, after: Frame) -> str:
        drawn, self._drawn = self._drawn, self._drawn + 1 if event.type == "draw" else 0
        if event.type == "pass":
            return f"passes after drawing {_cards(drawn)}" if drawn else "passes, with nothing left to draw"
        if event.card is None:
            what = "loses a turn to" if event.type == "skip" else "turns the direction with"
            return f"{what} {card_name(self._cause)}"
        if event.type == "play":
            self._cause, self._player, self._cards_left = event.card, seat, len(after.hands[seat])
            return self._play(event, before, after)
        card = "a card" if self._public else card_name(event.card)
        return f"draws {card}" if event.type == "draw" else f"takes {card} {self._penalty(seat, after)}"

    def _play(self, event: Event, before: Frame, after: Frame) -> str:
        effect = self._rules.effect_of(self._cause)
        words = f"{'adds' if event.run else 'plays'} {card_name(self._cause)}{' to the run' * event.run}"
        if event.suit:
            words += f", naming {_SUITS[event.suit]}"
        if before.debt:
            words += f", which {'blocks the' if effect.blocks else 'passes on the'} debt of {before.debt}"
        if event.announced:
            words += ", and calls the last card"
        if effect.again and after.mover == self._player and not after.unfinished_play:
            words += ", and may play again"
        return words + self._debt_after(after)

    def _penalty(self, seat: int, after: Frame) -> str:
        if seat == self._player:
            offence = "not calling the last card" if self._cards_left else "finishing on a special card"
            return f"as a penalty for {offence}{self._debt_after(after)}"
        words = f"owed for {card_name(self._cause)}"
        if after.debt:
            return f"{words}: {after.debt} more to take"
        keeps = self._rules.effect_of(self._cause).keeps_turn
        return f"{words}, and {'keeps' if keeps else 'loses'} the turn"

    def _debt_after(self, after: Frame) -> str:
        if after.mover is None or after.mover == self._player or not after.debt:
            return ""
        return f": {self._names[after.mover]} owes {_cards(after.debt)}"


def _cards(count: int) -> str:
    return "1 card" if count == 1 else f"{count} cards"
