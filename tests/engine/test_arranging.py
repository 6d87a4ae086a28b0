import pickle
import random

import pytest

from eights import Game, View


def test_a_game_from_chosen_hands_draws_its_stock_in_order():
    game = Game.from_hands(["2C 3C", ["KD", "9s"]], "7D", "AS 5H 4D", totals=[10, 20])
    assert (game.hand(1), game.view().stock_size, game.seat) == (["KD", "9S"], 3, 0)

    for twin in game.copy(), pickle.loads(pickle.dumps(game)), game:
        for move in "draw", "draw", "draw", "4D", "KD":
            twin.apply(move)
        assert (twin.hand(0), twin.hand(1), twin.totals) == (["2C", "3C", "5H", "AS"], ["9S"], [10, 20])


def test_without_a_stock_the_other_cards_are_shuffled_by_the_seed():
    def drawn(seed):
        game = Game.from_hands(["2C", "KD", "3C"], "7D", seat=2, seed=seed)
        assert game.view().stock_size == 48
        game.apply("draw")
        return frozenset(game.hand(2)) - {"3C"}

    assert drawn(1) == drawn(1)
    assert len({drawn(seed) for seed in range(20)}) > 10
    assert not {"2C", "KD", "7D"} & set().union(*map(drawn, range(200)))


def test_an_empty_stock_is_refilled_from_the_cards_that_were_not_named_if_the_rules_say_so():
    assert Game.from_hands(["2C", "KD"], "7D", "").legal_moves() == ["draw"]
    assert Game.from_hands(["2C", "KD"], "7D", "", rules={"reshuffle": False}).legal_moves() == ["pass"]


@pytest.mark.parametrize("ruleset", ["classic", "pesten", "zimbabwe"])
def test_ones_own_sampler_keeps_all_that_the_view_shows(ruleset):
    real, luck = Game(3, ruleset, seed=2), random.Random(2)
    for _ in range(200):
        view, hands = real.view(), [real.hand(seat) for seat in range(3)]
        guess = Game.from_view(view, hands=hands)
        assert (guess.view(), [guess.hand(seat) for seat in range(3)]) == (view, hands)
        assert sum(guess.play_out_round()) >= sum(view.totals)
        real.apply(luck.choice(real.legal_moves()))
        if real.over:
            break


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Game.from_hands(["2C", "2C"], "7D"), "2C is in the hands, stock and discards more often"),
        (lambda: Game.from_hands(["2C", "3C"], "7D", "7D"), "7D is in the hands"),
        (lambda: Game.from_hands(["2C", ""], "7D"), "at least one card"),
        (lambda: Game.from_hands(["2C", "1Z"], "7D"), "1Z"),
        (lambda: Game.from_hands("2C 3C", "7D"), "a hand for each seat"),
        (lambda: Game.from_view(View.of("2C", "7D"), hands=["2C", "3C"]), r"the view says \[1, 5\]"),
        (
            lambda: Game.from_view(View.of("2C", "7D", hand_sizes=[1, 1]), hands=["4C", "3C"]),
            "not the view's own",
        ),
        (
            lambda: Game.from_view(View.of("2C", "7D", hand_sizes=[1, 1]), hands=["2C", "3C"], stock="AS"),
            "stock holds 1",
        ),
    ],
)
def test_cards_that_could_not_be_are_refused_with_the_cause(make, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        make()
