"""Writes a packed view straight to JSON, which is several times faster than encoding a View."""

import json
from typing import Final

from eights.engine import packing
from eights.engine.cards import CARDS
from eights.engine.events import read_events

_EVENT_TEXTS: Final[list[str | None]] = [None] * (1 << 16)
"""By an event's two bytes, each written when it is first met."""


def write_turn(packed: bytes) -> str:
    """What `View.to_json` gives, without the rules, as compact JSON text.

    Cards, moves and the game's id hold no character that JSON escapes, and no list of them is empty.
    """
    hand = '","'.join(packing.read_hand(packed))
    moves = '","'.join(packing.read_legal_moves(packed))
    sizes = ",".join([str(size) for size in packing.read_hand_sizes(packed)])
    totals = ",".join([str(total) for total in packing.read_totals(packed)])
    discards = '","'.join(packing.discards_after(packed[packing.STARTER], packing.read_history_log(packed)))
    suit = packing.read_suit(packed)
    suit_text = "null" if suit is None else f'"{suit}"'
    return (
        f'{{"game":"{packing.read_game_id(packed)}","turn":{packing.read_turn(packed)},'
        f'"seat":{packed[packing.SEAT]},"dealer":{packed[packing.DEALER]},"round":{packed[packing.ROUND]},'
        f'"hand":["{hand}"],"top_card":"{CARDS[packed[packing.TOP]]}","suit":{suit_text},'
        f'"legal_moves":["{moves}"],"hand_sizes":[{sizes}],"totals":[{totals}],'
        f'"stock_size":{packed[packing.STOCK_SIZE]},"direction":{1 if packed[packing.CLOCKWISE] else -1},'
        f'"drawn":{packed[packing.DRAWN]},"debt":{packing.read_debt(packed)},'
        f'"starter":"{CARDS[packed[packing.STARTER]]}","history":[{_history(packed)}],'
        f'"discard_pile":["{discards}"]}}'
    )


def _history(packed: bytes) -> str:
    log = packing.read_history_log(packed)
    texts: list[str] = []
    for place in range(0, len(log), 2):
        code = log[place] << 8 | log[place + 1]
        text = _EVENT_TEXTS[code]
        if text is None:
            (event,) = read_events(log[place : place + 2])
            text = _EVENT_TEXTS[code] = json.dumps(event, separators=(",", ":"))
        texts.append(text)
    return ",".join(texts)
