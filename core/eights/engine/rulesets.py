"""The named ways to play. Each is a set of options over classic."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Final

from eights.engine.frozen import FrozenDict
from eights.engine.options import RulesError
from eights.engine.rules import Rules


@dataclass(frozen=True)
class Ruleset:
    name: str
    description: str
    rules: Rules


def _ruleset(name: str, description: str, **options: Any) -> tuple[str, Ruleset]:
    return name, Ruleset(name, description, Rules().with_options(options))


_SKIP: Final = {"skip": True}
_REVERSE: Final = {"reverse": True}
_AGAIN: Final = {"again": True}
_BLOCKS: Final = {"blocks": True}
_TWO_JOKERS: Final = ["XX", "XX"]
_ZIMBABWE: Final = {
    "2": {"draw": 2, "blockable": True},
    "X": {"draw": 5, "blockable": True},
    "A": _BLOCKS,
    "J": _REVERSE,
    "K": _AGAIN,
    "7": _SKIP,
}

RULESETS: Final[Mapping[str, Ruleset]] = FrozenDict(
    [
        _ruleset(
            "classic",
            "Five cards each. Match the top card's rank or suit; an eight is wild and names a suit. If you "
            "can't play, draw until you can, five cards at most. Cards left in hand count against you, and "
            "when someone reaches 100 points the lowest total wins.",
        ),
        _ruleset(
            "aces-twenty",
            "Classic, but an ace left in hand costs 20, and you draw until you can play, however many it "
            "takes.",
            points={"A": 20},
            draw_limit=None,
        ),
        _ruleset(
            "aces-draw-four",
            "Eight cards each, and eights are wild. A 2 makes the next player draw two and an ace four, a "
            "queen reverses and a jack skips. If you can't play you draw one card, which you may play or "
            "keep.",
            hand_size=8,
            draw_limit=1,
            play_after_draw="may",
            effects={"2": {"draw": 2}, "A": {"draw": 4}, "Q": _REVERSE, "J": _SKIP},
        ),
        _ruleset(
            "aces-unload",
            "One round, and eights are wild. You may lay several cards of one rank together, and after an "
            "ace all your cards of its suit. The queen of spades makes the next player draw five, and a "
            "jack skips.",
            target_score=None,
            pairs=True,
            effects={"QS": {"draw": 5}, "J": _SKIP, "A": {"unload": True}},
        ),
        _ruleset(
            "zimbabwe",
            "Two jokers, and eights are wild. A 2 makes the next player draw two and a joker five, unless "
            "they block with an ace. A jack reverses, a king lets you play again and a 7 skips.",
            extra_cards=_TWO_JOKERS,
            effects=_ZIMBABWE,
        ),
        _ruleset(
            "zimbabwe-crazy",
            "Zimbabwe with twice the attacks: eight 2s that draw two and four jokers that draw five, "
            "blocked by an ace. Eights are wild, a jack reverses, a king lets you play again and a 7 skips.",
            extra_cards=["2C", "2D", "2H", "2S", *_TWO_JOKERS, *_TWO_JOKERS],
            effects=_ZIMBABWE,
        ),
        _ruleset(
            "joker-block",
            "Classic with two jokers. A joker makes the next player draw four and then play as usual, "
            "unless they block it with an ace. Jokers don't stack.",
            extra_cards=_TWO_JOKERS,
            effects={"X": {"draw": 4, "keeps_turn": True, "blockable": True}, "A": _BLOCKS},
        ),
        _ruleset(
            "uno-style",
            "Two jokers, and eights are wild. A jack reverses, a queen skips and a king makes the next "
            "player draw two. A joker is wild and makes the next player draw four.",
            extra_cards=_TWO_JOKERS,
            effects={"J": _REVERSE, "Q": _SKIP, "K": {"draw": 2}, "X": {"wild": True, "draw": 4}},
        ),
        _ruleset(
            "queen-of-spades",
            "Eight cards each, and eights are wild. A 2 makes the next player draw two and the queen of "
            "spades five. A jack skips.",
            hand_size=8,
            effects={"2": {"draw": 2}, "J": _SKIP, "QS": {"draw": 5}},
        ),
        _ruleset(
            "stacking-twos",
            "One round of eight cards each, and eights are wild. A 3 or a 5 skips. A 2 makes the next "
            "player draw two, unless they add a 2 and pass the debt on. The ace of spades draws five, with "
            "no answer. Announce your last card or draw two.",
            hand_size=8,
            target_score=None,
            last_card_penalty=2,
            effects={"3": _SKIP, "5": _SKIP, "2": {"draw": 2, "stacks": True}, "AS": {"draw": 5}},
        ),
        _ruleset(
            "pesten",
            "The Dutch game: one round, seven cards each and two jokers. The jack is wild, an 8 skips, a 7 "
            "or a king lets you play again and an ace reverses. A 2 draws two and a joker five; they stack, "
            "and whoever takes the cards still plays. If you can't play you draw one card, which you may "
            "play. The first discard takes effect. Announce your last card or draw two; finish on a special "
            "card and you draw five.",
            hand_size=7,
            extra_cards=_TWO_JOKERS,
            target_score=None,
            draw_limit=1,
            play_after_draw="may",
            starter_effect=True,
            last_card_penalty=2,
            special_finish_penalty=5,
            effects={
                "J": {"wild": True},
                "8": _SKIP,
                "7": _AGAIN,
                "K": _AGAIN,
                "A": _REVERSE,
                "2": {"draw": 2, "stacks": True, "keeps_turn": True},
                "X": {"draw": 5, "stacks": True, "keeps_turn": True},
            },
        ),
    ]
)


def rules_from(given: Rules | str | Mapping[str, Any]) -> Rules:
    """Rules from a ruleset's name, from options over classic, or as they are."""
    if isinstance(given, Rules):
        return given
    if not isinstance(given, str):
        return Rules().with_options(given)
    if given not in RULESETS:
        raise RulesError("ruleset", f"{given!r:.40} is unknown; the rulesets are {', '.join(RULESETS)}")
    return RULESETS[given].rules
