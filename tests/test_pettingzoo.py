"""The PettingZoo environment."""

import pickle

import pytest
from pettingzoo.test import api_test, seed_test

from eights import IllegalMoveError
from eights.pettingzoo import ACTIONS, env


@pytest.mark.filterwarnings("ignore:Observation (space for each agent|is not a NumPy)")
@pytest.mark.parametrize(("seats", "rules"), [(2, "classic"), (4, "pesten"), (8, "zimbabwe-crazy")])
def test_it_passes_pettingzoos_own_api_test(seats, rules, capsys):
    api_test(env(seats, rules), num_cycles=200)
    assert "Passed API test" in capsys.readouterr().out


def test_it_passes_pettingzoos_own_seed_test():
    seed_test(env, num_cycles=50)


def test_the_mask_is_the_legal_moves_and_the_winner_gets_the_reward():
    table = env(3, render_mode="ansi")
    table.reset(seed=1)
    game, rewards = table.unwrapped.game, {}
    for agent in table.agent_iter():
        observation, rewards[agent], over, _, _ = table.last()
        actions = observation["action_mask"].nonzero()[0]
        assert {ACTIONS[action] for action in actions} == set(game.legal_moves())
        assert over or (
            len(actions) > 1 and observation["observation"][:53].sum() == len(game.hand(game.seat))
        )
        table.step(None if over else actions[0])
    assert [rewards[f"player_{seat}"] for seat in game.winners] == [pytest.approx(2 / 3)]
    assert sum(rewards.values()) == pytest.approx(0)
    assert f"round {game.round}" in table.render()


def test_it_can_be_sent_to_another_process():
    table = env()
    table.reset(seed=1)
    table.step(table.last()[0]["action_mask"].argmax())
    twin = pickle.loads(pickle.dumps(table))
    assert list(twin.last()[0]["observation"]) == list(table.last()[0]["observation"])


def test_a_masked_action_is_refused():
    table = env()
    table.reset(seed=1)
    with pytest.raises(IllegalMoveError):
        table.step(ACTIONS.index("pass"))


def test_a_call_before_reset_is_refused():
    for call in (lambda table: table.last(), lambda table: table.agents):
        with pytest.raises(AttributeError, match="before reset"):
            call(env())
