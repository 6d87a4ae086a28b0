import random

import numpy as np
import pytest

from eights import Game, View
from eights.engine.cards import CARD_IDS
from eights.engine.rulesets import RULESETS
from eights.learning import ACTIONS, action_mask, action_of, encode
from eights.learning._encoding import encode_state


def as_documented(view):
    def counts(cards):
        return np.bincount([CARD_IDS[card] for card in cards], minlength=53)

    return [
        *(*counts(view.hand), *counts([view.top_card]), *counts(view.discard_pile)),
        *(view.suit in (suit, None) for suit in "CDHS"),
        *(*np.roll(view.hand_sizes, -view.seat), *np.roll(view.totals, -view.seat)),
        *(view.stock_size, view.direction == 1, view.drawn, view.debt),
    ]


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_view_is_encoded_as_documented_and_as_the_environments_show_it(ruleset):
    game, luck = Game(5, ruleset, seed=1), random.Random(1)
    for _ in range(300):
        seat = luck.randrange(5)
        view = game.view(seat)
        assert encode(view).tolist() == encode_state(game._state, seat).tolist() == as_documented(view)
        assert [ACTIONS[action] for action in action_mask(view).nonzero()[0]] == sorted(
            view.legal_moves, key=action_of
        )
        if not game.over:
            game.apply(luck.choice(game.legal_moves()))


def test_a_view_from_json_or_made_up_is_encoded_too():
    view = View.of("8S 7H", "7D", totals=[3, 40])
    assert encode(View.from_json(view.to_json())).tolist() == encode(view).tolist() == as_documented(view)
    assert (encode(view).dtype, len(encode(view)), len(ACTIONS)) == (np.float32, 171, 532)
    assert ACTIONS[action_of("8s:h")] == "8S:H"
