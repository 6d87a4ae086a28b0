"""The engine's public face."""

import copy
import pickle
import random
import re
import typing
from pathlib import Path
from types import FunctionType, MethodType

import pytest

import eights
from eights import Game, IllegalMoveError, RulesError, View
from tests.support.random_rules import positions


def finish(game, seed=0):
    for _ in positions(game, seed):
        pass
    return game.rounds()


def test_the_public_names():
    assert eights.__all__ == [
        *(
            "Card",
            "Effect",
            "Event",
            "Game",
            "IllegalMoveError",
            "Move",
            "RoundReplay",
            "Rules",
            "RulesError",
            "View",
            "once",
        )
    ]


def test_a_seed_gives_one_game():
    assert finish(Game(seed=7)) == finish(Game(seed=7)) != finish(Game(seed=8))


def test_without_a_seed_the_cards_come_from_random():
    def hand():
        random.seed(1)
        return Game().hand(0)

    assert hand() == hand() != Game().hand(0)


def test_a_malformed_move_and_an_illegal_one_are_different_errors_and_change_nothing():
    game = Game(seed=1)
    before = game.view()
    with pytest.raises(ValueError, match="is not a move") as malformed:
        game.apply("eight")
    with pytest.raises(IllegalMoveError, match="pass is not legal: the legal moves are"):
        game.apply("pass")
    assert not isinstance(malformed.value, IllegalMoveError)
    assert game.view() == before


def test_a_finished_game_has_winners_and_no_moves():
    game = Game(seed=1)
    assert game.winners == []
    finish(game)
    assert (game.winners, game.legal_moves()) == ([game.totals.index(min(game.totals))], [])
    with pytest.raises(IllegalMoveError, match="the game is over"):
        game.apply("draw")


@pytest.mark.parametrize("twin_of", [Game.copy, copy.copy, copy.deepcopy])
def test_a_copy_is_independent_and_has_the_same_cards_to_come(twin_of):
    game = Game(3, "zimbabwe", seed=2)
    game.play_out_round()
    before = game.view()
    future = finish(twin_of(game))
    assert game.view() == before
    assert finish(game) == future


@pytest.mark.parametrize("sampled", [False, True])
def test_a_pickled_game_goes_on_from_the_same_position_with_the_same_cards(sampled):
    game = Game(3, "pesten")
    if sampled:
        game = Game.from_view(view := game.view())
        view.hand.clear()
    game.apply(game.legal_moves()[0])
    game = game.copy()
    game.play_out_round()

    twin = pickle.loads(pickle.dumps(game))
    assert twin.view().to_json() == game.view().to_json()
    assert finish(twin) == finish(game)


def test_a_views_json_is_not_taken_for_a_view():
    with pytest.raises(TypeError, match="from_json"):
        Game.from_view(Game().view().to_json())


def test_playing_out_stops_at_the_next_round():
    game = Game(2, {"target_score": 1000}, seed=3)
    assert game.play_out_round() == list(game.rounds()[0].points)
    assert (game.round, game.view().history) == (2, [])


def test_only_the_seat_to_move_has_legal_moves():
    game = Game(seed=1)
    waiting = game.view(1 - game.seat)
    assert (waiting.legal_moves, waiting.hand) == ([], game.hand(1 - game.seat))
    with pytest.raises(ValueError, match="no seat 2"):
        game.view(2)


@pytest.mark.parametrize("seats", [1, 9, "2"])
def test_a_table_seats_2_to_8(seats):
    with pytest.raises(RulesError, match="seats: must be a whole number from 2 to 8"):
        Game(seats)


def test_a_seat_that_had_to_draw_is_given_no_card_that_it_could_have_played():
    history = [{"type": "draw", "seat": 1}] * 5 + [{"type": "pass", "seat": 1}]
    view = View.of("7H 7C", "7D", history=history, hand_sizes=[2, 10])
    guessed = {card for seed in range(100) for card in Game.from_view(view, seed).hand(1)}
    assert guessed == {rank + suit for rank in "A234569TJQK" for suit in "CHS"}


@pytest.mark.parametrize("view", [View.of("7H 7H", "7D"), View.of("7H 7C", "7D", stock_size=50)])
def test_a_view_that_cannot_occur_is_refused(view):
    with pytest.raises(ValueError, match="this view can't occur"):
        Game.from_view(view)


def test_the_examples_in_the_docs_run(capsys):
    page = (Path(__file__).parents[1] / "docs" / "python-api.md").read_text()
    blocks = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    names = {}
    for block in blocks:
        exec(block, names)
    assert len(blocks) >= 4
    assert names["play"](View.of("7H KD 8S", "7D")) in ("7H", "KD")


def test_every_type_of_ours_that_a_public_method_returns_is_public():
    def types_in(hint):
        return {hint}.union(*map(types_in, typing.get_args(hint)))

    classes = [each for name in eights.__all__ if isinstance(each := getattr(eights, name), type)]
    members = [getattr(each, name) for each in classes for name in vars(each) if not name.startswith("_")]
    functions = [getattr(member, "fget", getattr(member, "func", member)) for member in members]
    methods = [each for each in functions if isinstance(each, FunctionType | MethodType)]
    hints = [typing.get_type_hints(each).get("return") for each in methods]
    ours = {each for hint in hints for each in types_in(hint) if "eights." in getattr(each, "__module__", "")}
    assert eights.RoundReplay in ours
    assert ours <= set(classes)
