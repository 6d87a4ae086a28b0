"""How the house bots play."""

from collections import Counter

import pytest

from eights import Game, View
from eights.arena.match import HouseBot, ask, play_deals
from eights.arena.records import Clock
from eights.bots.house import HOUSE_BOTS
from eights.bots.simple import Random
from eights.engine.deals import Dealing
from eights.engine.rulesets import RULESETS
from eights.engine.stock import Dice
from tests.support.random_rules import positions, random_game
from tests.support.win_rates import win_rate_and_margin


def move_of(name, hand, top, **fields):
    return ask(HouseBot(name), [View.of(hand, top, **fields)], Clock())[0]


def lowest_likely_win_rate(name, rival, ruleset, deals):
    """The low end of the 95% interval."""
    bots = [HouseBot(name), HouseBot(rival)]
    games = play_deals(bots, Dealing("house", [name, rival]), range(deals), RULESETS[ruleset].rules, Clock())
    rate, margin = win_rate_and_margin(games)
    return rate - margin


@pytest.mark.parametrize(
    ("hand", "move"),
    [("2D KD 7S 8C", "KD"), ("AD 8C", "AD"), ("8C 2H 3H KS", "8C:H"), ("8C 8S 8H 2H", "8C:H")],
)
def test_greedy_lays_its_costliest_plain_card_and_eights_last_naming_its_longest_suit(hand, move):
    assert move_of("greedy", hand, "7D") == move


@pytest.mark.parametrize("name", ["greedy", "counter", "montecarlo"])
def test_a_sensible_bot_announces_and_answers_a_debt(name):
    assert move_of(name, "2H 5D", "2D", rules="stacking-twos", debt=6) == "2H!"


def test_greedy_sheds_a_card_that_it_could_not_finish_on():
    assert move_of("greedy", "AD QD 3C", "5D", rules="pesten") == "AD"


def test_random_makes_each_legal_move_equally_often():
    moves = Counter(ask(HouseBot("random"), [View.of("8S 7H 2D", "7D")] * 600, Clock()))
    assert len(moves) == 6
    assert min(moves.values()) > 70


def test_randoms_short_cut_picks_what_a_pick_from_the_list_would():
    for seed in range(15):
        for step, game in enumerate(positions(random_game(seed))):
            now, key = game._state.round, str(step).encode()
            assert (
                Random().choose(now, Dice(key)) == now.legal_moves()[Dice(key).below(len(now.legal_moves()))]
            )


def test_counter_turns_play_to_the_suit_that_the_next_player_lacks():
    def after_passing_on(starter, then):
        history = [{"type": "pass", "seat": 1}, *({"type": "play", "seat": 0, "card": card} for card in then)]
        return move_of("counter", "5H 5S 2C", "5D", starter=starter, history=history, hand_sizes=[3, 2])

    assert (after_passing_on("4H", ["5D"]), after_passing_on("4S", ["5D"])) == ("5H", "5S")


def test_montecarlo_sheds_an_eight_that_would_lose_the_game():
    assert move_of("montecarlo", "8S 2D 3C", "7D", hand_sizes=[3, 1], totals=[55, 60]).card == "8S"


@pytest.mark.parametrize("ruleset", RULESETS)
def test_greedy_beats_random_by_more_than_the_interval(ruleset):
    assert lowest_likely_win_rate("greedy", "random", ruleset, 200) > 0.5


def test_counter_beats_greedy_by_more_than_the_interval():
    assert lowest_likely_win_rate("counter", "greedy", "classic", 200) > 0.5


@pytest.mark.parametrize("name", HOUSE_BOTS)
def test_a_house_bot_makes_legal_moves_under_any_rules(name):
    games = [random_game(seed) for seed in range(12)]
    for game in games + [Game(3, ruleset, 1) for ruleset in RULESETS]:
        views = [each.view() for each in positions(game) if len(each.legal_moves()) > 1]
        views = views[:: max(1, len(views) // 3)]
        for view, move in zip(views, ask(HouseBot(name), views, Clock()), strict=True):
            assert move in view.legal_moves
