"""From a round's published events back to the moves that made them."""

from collections.abc import Mapping
from typing import Any

from eights.engine.cards import CARD_IDS, parse_move
from eights.engine.codes import DRAW, PASS
from eights.engine.round import Round
from eights.engine.stock import Dice, Stock, pile_of
from eights.engine.tables import Tables

Json = Mapping[str, Any]


def deal_as_published(tables: Tables, published: Json) -> Round:
    """A replay's round at its start, over a stock that gives the cards that were drawn. It needs no seed."""
    hands, dealer = published["hands"], published["dealer"]
    in_turn = [*hands[dealer + 1 :], *hands[: dealer + 1]]
    dealt = [card for cards in zip(*in_turn, strict=True) for card in cards]
    drawn = [event["card"] for event in published["events"] if event["type"] in ("draw", "penalty")]
    stock = Stock(pile_of(tables.deck), Dice(b""))
    stock.stacked = bytes(CARD_IDS[card] for card in (*dealt, published["starter"], *drawn))
    now = Round(tables, len(hands), dealer, stock)
    now.deal()
    return now


def move_behind(now: Round, event: Json) -> int:
    """The move that leads from this position towards that event. The end of a run leaves no event."""
    if now.in_run() and not event.get("run"):
        return PASS
    if event["type"] == "play":
        suit = f":{event['suit']}" if "suit" in event else ""
        return parse_move(event["card"] + suit + ("!" if event.get("announced") else ""))
    return PASS if event["type"] == "pass" else DRAW
