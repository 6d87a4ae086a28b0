"""Rules as data: notation, merging, refusals and descriptions."""

import copy
import json
import pickle

import pytest

from eights import Card, Effect, Move, Rules, RulesError
from eights.engine.rulesets import RULESETS, rules_from
from eights.engine.words import describe


def test_lower_case_and_10_are_accepted_on_input():
    assert (Card("10h"), Card("xx"), Move("10d!"), Move("8s:h!"), Move("Draw")) == (
        "TH",
        "XX",
        "TD!",
        "8S:H!",
        "draw",
    )


def test_cards_and_moves_are_strings_that_know_their_parts():
    move = Move("8S:H!")
    assert (move.card, move.card.rank, move.card.suit, move.suit, move.announced) == (
        "8S",
        "8",
        "S",
        "H",
        True,
    )
    assert (Move("7H").suit, Move("pass").card, json.dumps([move])) == (None, None, '["8S:H!"]')
    assert copy.deepcopy(move) is pickle.loads(pickle.dumps(move)) is move


@pytest.mark.parametrize("text", ["", "1H", "7X", "8S:", "8S:X", "draw!", "7H 7D", 7, None])
def test_what_is_no_move_is_refused(text):
    with pytest.raises(ValueError, match="is not a move"):
        Move(text)


def test_classic_is_the_default_with_every_option_written_out():
    assert Rules().to_json() == {
        "hand_size": 5,
        "decks": 1,
        "extra_cards": [],
        "draw_limit": 5,
        "play_after_draw": "must",
        "voluntary_draw": False,
        "reshuffle": True,
        "target_score": 100,
        "points": {},
        "effects": {"8": {"wild": True}},
        "starter_effect": False,
        "pairs": False,
        "last_card_penalty": 0,
        "special_finish_penalty": 0,
        "max_plays": 1000,
    }


def test_options_replace_a_rulesets_own():
    assert rules_from("zimbabwe").with_options({"extra_cards": ["2c"]}).extra_cards == ("2C",)


def test_effects_and_points_merge_by_key():
    rules = rules_from("aces-twenty").with_options({"effects": {"2": {"draw": 2}}, "points": {"10": 15}})
    assert rules.effects == {"8": Effect(wild=True), "2": Effect(draw=2)}
    assert rules.points == {"A": 20, "T": 15}


def test_null_removes_a_key():
    rules = rules_from("aces-twenty").with_options({"effects": {"8": None}, "points": {"a": None}})
    assert (rules.effects, rules.points) == ({}, {})
    assert Rules.from_json(rules.to_json()) == rules


def test_rules_cannot_be_changed():
    with pytest.raises(TypeError, match="read-only"):
        Rules().effects["2"] = Effect(draw=2)
    with pytest.raises(AttributeError):
        Rules().hand_size = 7


@pytest.mark.parametrize(
    ("options", "field", "reason"),
    [
        ({"handsize": 7}, "handsize", "did you mean hand_size"),
        ({"a\0\ud800": 7}, "a??", "unknown option"),
        ({"effects": {"2": {"skips": True}}}, "effects.2.skips", "did you mean skip"),
        ({"effects": {"2": {"skip": True, "draw": 2}}}, "effects.2", "has skip and draw"),
        ({"effects": {"2": {"reverse": True, "again": True}}}, "effects.2", "has reverse and again"),
        ({"effects": {"2": {"blocks": True, "draw": 2}}}, "effects.2.blocks", "can't go with draw"),
        ({"effects": {"2": {"stacks": True}}}, "effects.2.stacks", "needs draw"),
        ({"effects": {"2": {"blockable": True}}}, "effects.2.blockable", "needs draw"),
        ({"effects": {"2": {"keeps_turn": True}}}, "effects.2.keeps_turn", "needs draw"),
        ({"effects": {"X": {"unload": True}}}, "effects.X.unload", "no suit"),
        ({"effects": {"XX": {"unload": True}}}, "effects.XX.unload", "no suit"),
        ({"effects": {"2": {"draw": True}}}, "effects.2.draw", "whole number"),
        ({"effects": {"2": {"draw": 10**9}}}, "effects.2.draw", "from 1 to 52"),
        ({"effects": {"2": "skip"}}, "effects.2", "must be an object"),
        ({"effects": {"Z": {}}}, "effects.Z", "neither a rank"),
        ({"effects": None}, "effects", "must be an object"),
        ({"points": {"t": 1, "10": 2}}, "points.T", "given twice"),
        ({"points": {"A": -1}}, "points.A", "from 0 to 200"),
        ({"extra_cards": ["XX"] * 57}, "extra_cards", "at most 56"),
        ({"extra_cards": "XX"}, "extra_cards", "must be a list"),
        ({"extra_cards": [["XX"]]}, "extra_cards", "not a card"),
        ({"hand_size": 0}, "hand_size", "whole number"),
        ({"hand_size": "5"}, "hand_size", "whole number"),
        ({"hand_size": 24}, "hand_size", "deck is too small"),
        ({"decks": 3}, "decks", "from 1 to 2"),
        ({"draw_limit": 0}, "draw_limit", "or null"),
        ({"max_plays": None}, "max_plays", "whole number"),
        ({"max_plays": 10**30}, "max_plays", "to 5,000"),
        ({"target_score": 1.5}, "target_score", "whole number"),
        ({"pairs": 1}, "pairs", "true or false"),
        ({"play_after_draw": ["may"]}, "play_after_draw", '"must" or "may"'),
    ],
)
def test_bad_rules_are_refused_by_field(options, field, reason):
    with pytest.raises(RulesError, match=reason) as refusal:
        Rules().with_options(options)
    assert refusal.value.field == field


def test_one_card_that_could_start_the_pile_must_be_left_after_the_deal():
    with pytest.raises(RulesError, match="8 hands take 48 cards, and only 48"):
        Rules(hand_size=6, extra_cards=("XX", "8S")).check_table(8)
    Rules(hand_size=6, extra_cards=("2C",)).check_table(8)


WILD = {"8": {"wild": True}}
SKIP, REVERSE, AGAIN, BLOCKS = ({name: True} for name in ("skip", "reverse", "again", "blocks"))
ZIMBABWE = WILD | {"2": {"draw": 2, "blockable": True}, "X": {"draw": 5, "blockable": True}, "A": BLOCKS}
ZIMBABWE |= {"J": REVERSE, "K": AGAIN, "7": SKIP}
DUTCH_DEBT = {"stacks": True, "keeps_turn": True}
DIFFERENCES = {
    "classic": {},
    "aces-twenty": {"points": {"A": 20}, "draw_limit": None},
    "aces-draw-four": {"hand_size": 8, "draw_limit": 1, "play_after_draw": "may"}
    | {"effects": WILD | {"2": {"draw": 2}, "A": {"draw": 4}, "Q": REVERSE, "J": SKIP}},
    "aces-unload": {"target_score": None, "pairs": True}
    | {"effects": WILD | {"QS": {"draw": 5}, "J": SKIP, "A": {"unload": True}}},
    "zimbabwe": {"extra_cards": ["XX"] * 2, "effects": ZIMBABWE},
    "zimbabwe-crazy": {"extra_cards": ["2C", "2D", "2H", "2S"] + ["XX"] * 4, "effects": ZIMBABWE},
    "joker-block": {"extra_cards": ["XX"] * 2}
    | {"effects": WILD | {"X": {"draw": 4, "keeps_turn": True, "blockable": True}, "A": BLOCKS}},
    "uno-style": {"extra_cards": ["XX"] * 2}
    | {"effects": WILD | {"J": REVERSE, "Q": SKIP, "K": {"draw": 2}, "X": {"wild": True, "draw": 4}}},
    "queen-of-spades": {"hand_size": 8, "effects": WILD | {"2": {"draw": 2}, "J": SKIP, "QS": {"draw": 5}}},
    "stacking-twos": {"hand_size": 8, "target_score": None, "last_card_penalty": 2}
    | {"effects": WILD | {"3": SKIP, "5": SKIP, "2": {"draw": 2, "stacks": True}, "AS": {"draw": 5}}},
    "pesten": {"hand_size": 7, "extra_cards": ["XX"] * 2, "target_score": None, "draw_limit": 1}
    | {"play_after_draw": "may", "starter_effect": True, "last_card_penalty": 2, "special_finish_penalty": 5}
    | {
        "effects": {"J": {"wild": True}, "8": SKIP, "7": AGAIN, "K": AGAIN, "A": REVERSE}
        | {"2": {"draw": 2} | DUTCH_DEBT, "X": {"draw": 5} | DUTCH_DEBT}
    },
}


@pytest.mark.parametrize("name", sorted(RULESETS.keys() | DIFFERENCES.keys()))
def test_a_named_ruleset_is_classic_but_for_its_differences(name):
    assert RULESETS[name].rules.to_json() == Rules().to_json() | DIFFERENCES[name]


def test_an_unknown_ruleset_is_refused_with_the_list():
    with pytest.raises(RulesError, match="the rulesets are classic, aces-twenty"):
        rules_from("uno")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"hand_size": 1, "decks": 2}, "dealt 1 card from two packs"),
        ({"extra_cards": ["XX", "XX", "QS"]}, "with 2 jokers and 1 more queen of spades"),
        (
            {"draw_limit": 1, "play_after_draw": "may"},
            "draw one card; a drawn card that fits may be played or kept",
        ),
        ({"voluntary_draw": True}, "You may draw up to 5 cards a turn, even if you can play"),
        ({"reshuffle": False, "max_plays": 100}, "it stays empty"),
        ({"target_score": None}, "The game is one round"),
        ({"points": {"A": 20}}, "but here an ace costs 20"),
        (
            {"effects": {"QS": {"draw": 5, "blockable": True}}},
            "queen of spades makes the next player draw 5 cards",
        ),
        ({"effects": {"8S": {}}}, "The eight of spades is an ordinary card"),
        ({"starter_effect": True}, "The first discard takes effect"),
        ({"pairs": True}, "same rank may follow"),
        ({"last_card_penalty": 2}, "Announce your last card, or draw 2 cards"),
        ({"special_finish_penalty": 5}, "play it last and you draw 5 cards"),
    ],
)
def test_any_rules_are_told_in_words(options, words):
    assert words in " ".join(describe(Rules().with_options(options)))
    assert words not in " ".join(describe(Rules()))
