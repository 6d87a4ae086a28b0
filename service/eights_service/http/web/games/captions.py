"""A round's events in words."""

from collections.abc import Sequence

from eights.engine.events import Event
from eights.engine.replay import RoundReplay

_SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
_RANKS = {"A": "ace", "T": "10", "J": "jack", "Q": "queen", "K": "king"}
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


def cause_in_words(cause: str) -> str:
    return _CAUSES[cause]


def caption(record: RoundReplay, done: int, names: Sequence[str], *, public: bool = False) -> str:
    """What brought the round to `done` events. A `public` caption doesn't name a card that was drawn."""
    if done == 0:
        return f"{names[record.dealer]} deals, and turns up {card_name(record.starter)}."
    event = record.events[done - 1]
    if event.seat is None:
        return "The discards are shuffled into a new stock."
    sentence = f"{names[event.seat]} {_action_in_words(event, public)}"
    if done < len(record.events):
        return f"{sentence}."
    if record.ending == "out":
        return f"{sentence}, and is out."
    why = (
        "nobody can move" if record.ending == "blocked" else "it has reached the most cards a round may last"
    )
    return f"{sentence}. The round is {record.ending}: {why}."


def _action_in_words(event: Event, public: bool) -> str:
    if event.card is None:
        return {"pass": "passes", "skip": "loses a turn", "reverse": "turns the direction"}[event.type]
    card = card_name(event.card)
    if event.type == "draw":
        return f"draws {'a card' if public else card}"
    if event.type == "penalty":
        return f"has to take {'a card' if public else card}"
    naming = f", naming {_SUITS[event.suit]}" if event.suit else ""
    announcing = ", and calls the last card" if event.announced else ""
    return f"{'adds' if event.run else 'plays'} {card}{naming}{announcing}"
