"""A position of a replay as a bot was shown it, and as Python for a test."""

import json
from collections.abc import Sequence

from eights.engine.cards import CARDS, MOVES, SUIT_NAMES
from eights.engine.codes import PASS, UNFINISHED
from eights.engine.events import Event
from eights.engine.replay import RoundReplay
from eights.engine.retracing import deal_as_published, move_behind
from eights.engine.round import Round
from eights.engine.rules import Rules
from eights.engine.rulesets import RULESETS
from eights.engine.tables import tables_for
from eights.engine.view import FIELDS, View


def view_at(record: RoundReplay, rules: Rules, done: int, number: int, totals: Sequence[int]) -> View | None:
    """For the first move at or after `done` events of round `number`. None if the round is over by then."""
    now = deal_as_published(tables_for(rules), record.to_json())
    while now.ending == UNFINISHED:
        at = len(now.events) // 2
        move = move_behind(now, record.events[at])
        # Ending a run leaves no event, and the replay shows only the position after it.
        if at >= done and not (move == PASS and now.in_run()):
            return _view(now, rules, record.events[:at], round=number, totals=list(totals))
        now.apply(move)
    return None


def as_python(view: View) -> str:
    """An expression that gives this view, but for the game's id and the count of turns."""
    fields = view.to_json()
    rules = next((name for name, each in RULESETS.items() if each.rules == view.rules), None)
    arguments = [
        repr(" ".join(view.hand)),
        repr(str(view.top_card)),
        f"rules={rules or options_over(Rules(), view.rules)!r}",
    ]
    arguments += [
        f"{name}={json.loads(json.dumps(fields[name]))!r}"
        for name in FIELDS
        if name not in ("game", "turn", "hand", "top_card")
    ]
    return "View.of(\n" + "".join(f"    {each},\n" for each in arguments) + ")"


def options_over(base: Rules, rules: Rules) -> dict[str, object]:
    """The options that turn `base` into these rules."""
    before, after = base.to_json(), rules.to_json()
    for merged in "effects", "points":
        after[merged] = dict.fromkeys(before[merged]) | after[merged]
    return {name: value for name, value in after.items() if value != before[name]}


def _view(now: Round, rules: Rules, events: Sequence[Event], **fields: object) -> View:
    def as_seen(event: Event) -> dict[str, object]:
        hidden = event.type != "play" and event.seat != now.seat
        return {name: value for name, value in event.items() if not (hidden and name == "card")}

    return View.of(
        [CARDS[card] for card in now.hands[now.seat].cards()],
        CARDS[now.top],
        rules=rules,
        seat=now.seat,
        dealer=now.dealer,
        suit=SUIT_NAMES[now.suit],
        legal_moves=[MOVES[move] for move in now.legal_moves()],
        hand_sizes=[hand.size for hand in now.hands],
        stock_size=len(now.stock.cards),
        direction=now.direction,
        drawn=now.drawn,
        debt=now.debt,
        starter=CARDS[now.starter],
        history=[as_seen(event) for event in events],
        **fields,
    )
