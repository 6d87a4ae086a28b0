"""The table that a replay shows, against the engine's own state."""

import random

import pytest

from eights import Game, RulesError
from eights.engine.rulesets import RULESETS
from eights_service.http.web.games.frames import frames_of

# Mixes that no named ruleset has: runs of draw cards, penalties on top of debts, and stocks that run dry.
ODD_RULES = {
    "runs-of-draw-cards": {
        "pairs": True,
        "starter_effect": True,
        "last_card_penalty": 2,
        "special_finish_penalty": 1,
        "effects": {
            "2": {"draw": 2, "stacks": True, "blockable": True},
            "3": {"draw": 1, "unload": True, "keeps_turn": True},
            "4": {"blocks": True, "reverse": True},
            "5": {"blocks": True, "again": True},
        },
    },
    "dry-stock": {"reshuffle": False, "effects": {"2": {"draw": 9, "stacks": True}, "K": {"draw": 20}}},
    "huge-debts": {"voluntary_draw": True, "max_plays": 40, "effects": {"2": {"draw": 40, "stacks": True}}},
    "two-decks": {"decks": 2, "extra_cards": ["XX"] * 6, "effects": {"9": {"reverse": True}}},
}
MOVES_A_TABLE = 700


def positions(rules, seats):
    """For each round played at random: its record, and the engine's position by the count of events."""
    chooser = random.Random(seats)
    moves = 0
    while moves < MOVES_A_TABLE:
        game = Game(seats, rules, seed=moves)
        seen = {}
        while game.round == 1 and not game.over:
            view, move = game.view(), chooser.choice(game.legal_moves())
            # Ending a run records no event, so a replay shows only the position after it.
            if not (move == "pass" and in_a_run(view)):
                seen[len(view.history)] = view, [game.hand(seat) for seat in range(seats)]
            game.apply(move)
            moves += 1
        yield game.rounds()[0], game.rules, seen


def in_a_run(view):
    last = [event for event in view.history if event.type not in ("penalty", "reshuffle")][-1:]
    return [(event.type, event.seat) for event in last] == [("play", view.seat)]


def tables():
    for name in (*RULESETS, *ODD_RULES):
        for seats in range(2, 9):
            try:
                Game(seats, ODD_RULES.get(name, name))
            except RulesError:
                continue
            yield name, seats


@pytest.mark.parametrize(("name", "seats"), list(tables()))
def test_each_frame_shows_what_the_engine_held(name, seats):
    for record, rules, seen in positions(ODD_RULES.get(name, name), seats):
        frames = frames_of(record, rules)
        for done, (view, hands) in seen.items():
            frame = frames[done]
            shown = frame.mover, frame.pile_top[-1], frame.suit, frame.direction, frame.debt, frame.stock
            assert shown == (view.seat, view.top_card, view.suit, view.direction, view.debt, view.stock_size)
            assert [list(hand) for hand in frame.hands] == hands
        assert all(each.stock + each.pile + sum(map(len, each.hands)) == len(rules.deck) for each in frames)
        assert (frames[-1].mover, frames[-1].debt) == (None, 0)
