import random

import pytest

from eights import Game, Rules, View
from eights.arena.functions import FunctionBot
from eights.arena.match import HouseBot, play_deals
from eights.arena.records import Clock, Thinking
from eights.bots.calling import house_bot
from eights.bots.house import HOUSE_BOTS
from eights.engine.deals import Dealing
from eights.engine.rulesets import RULESETS


@pytest.mark.parametrize("ruleset", RULESETS)
def test_greedy_called_on_views_plays_the_games_that_it_plays_in_a_tournament(ruleset):
    def games(bot):
        return play_deals(
            [bot, HouseBot("random")], Dealing("seed", ["a", "b"]), range(2), RULESETS[ruleset].rules, Clock()
        )

    assert games(FunctionBot(house_bot("greedy"))) == games(HouseBot("greedy"))


@pytest.mark.parametrize("name", HOUSE_BOTS)
def test_each_gives_a_legal_move_that_follows_from_the_seed_of_random(name):
    view = View.of("8S 7H 2D 9D", "7D")

    def moves():
        random.seed(1)
        return [house_bot(name)(view) for _ in range(5)]

    assert set(moves()) <= set(view.legal_moves)
    assert moves() == moves()


def test_a_view_with_no_choice_needs_none_and_one_with_no_move_is_refused():
    game = Game.from_hands(["2C", "KD"], "7D")
    assert house_bot("counter")(game.view()) == "draw"
    with pytest.raises(ValueError, match="another seat's turn"):
        house_bot("greedy")(game.view(1))


def test_a_table_times_every_bot_that_is_asked_and_an_illegal_answer_forfeits():
    asked = []
    bots = [FunctionBot(lambda view: asked.append(view)), HouseBot("counter"), HouseBot("greedy")]
    thinking = [Thinking() for _ in bots]

    games = play_deals(bots, Dealing("seed", ["a", "b", "c"]), range(1), Rules(), Clock(), thinking=thinking)

    assert [fault.answer for game in games for fault in game.faults] == ["None"] * 3
    assert (thinking[0].moves, thinking[2]) == (3, Thinking())
    assert 0 < thinking[1].mean_ms <= thinking[1].worst_ms
    assert thinking[1].clock_share == pytest.approx(thinking[1].worst_seconds / 1.1)
