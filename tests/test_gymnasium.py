import re
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers.vector import RecordEpisodeStatistics

from eights import IllegalMoveError, View
from eights.bots.calling import house_bot
from eights.gymnasium import ACTIONS, CrazyEightsEnv, CrazyEightsVectorEnv
from eights.learning import action_mask, action_of, encode


def first_move(view):
    return view.legal_moves[0]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "options",
    [{}, {"opponents": ["counter", first_move, "random"], "rules": "pesten"}],
    ids=["plain", "mixed"],
)
def test_it_passes_gymnasiums_own_checker(options):
    env = gymnasium.make("eights/CrazyEights-v0", **options).unwrapped
    check_env(env)
    assert env.observation_space["observation"].shape == (171 + 4 * bool(options),)


def test_the_learner_is_asked_only_its_choices_and_beats_a_worse_opponent():
    env, greedy, rewards = CrazyEightsEnv("random"), house_bot("greedy"), []
    for seed in range(60):
        (observed, _), over = env.reset(seed=seed), False
        while not over:
            view = env.view()
            assert len(view.legal_moves) > 1
            assert observed["observation"].tolist() == encode(view).tolist()
            assert (
                observed["action_mask"].tolist() == action_mask(view).tolist() == env.action_masks().tolist()
            )
            observed, reward, over, _, _ = env.step(action_of(greedy(view)))
            assert over or reward == 0
        rewards.append(reward)
        assert (reward > 0) == (env.view().totals[0] < env.view().totals[1])
    assert set(rewards) == {-0.5, 0.5}
    assert sum(rewards) > 0


def test_a_masked_action_forfeits_and_a_mistake_in_an_opponent_is_raised():
    env = CrazyEightsEnv()
    env.reset(seed=1)
    assert env.step(ACTIONS.index("XX"))[1:] == (-0.5, True, False, {"forfeited": True})
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)

    with pytest.raises(ValueError, match="no house bot 'gredy'"):
        CrazyEightsEnv("gredy")
    with pytest.raises(IllegalMoveError, match="an opponent chose XX"):
        CrazyEightsVectorEnv(50, lambda view: "XX").reset(seed=1)


def test_the_first_of_a_batch_is_the_single_game_whatever_is_played_beside_it():
    single, batch = CrazyEightsEnv("counter"), CrazyEightsVectorEnv(4, "counter")
    (alone, _), (together, _), over = single.reset(seed=3), batch.reset(seed=3), False
    batch.action_space.seed(1)
    while not over:
        assert together in batch.observation_space
        assert [encode(view).tolist() for view in batch.views()] == together["observation"].tolist()
        assert all(np.array_equal(together[part][0], alone[part]) for part in alone)
        actions = batch.action_space.sample()
        actions[0] = alone["action_mask"].argmax()
        alone, reward, over, _, _ = single.step(actions[0])
        together, rewards, ended, _, infos = batch.step(actions)
        assert (rewards[0], ended[0]) == (reward, over)

    assert infos["final_obs"][0]["observation"].tolist() == alone["observation"].tolist()
    assert together["action_mask"][0].sum() > 1
    assert not infos["final_info"]["forfeited"][0]


def test_games_that_end_in_one_step_each_give_their_own_last_observation():
    batch = CrazyEightsVectorEnv(5)
    before, _ = batch.reset(seed=2)
    actions = before["action_mask"].argmax(1)
    actions[[1, 3, 4]] = ACTIONS.index("XX")
    *_, infos = batch.step(actions)

    assert [last is not None for last in infos["final_obs"]] == [False, True, False, True, True]
    for place in (1, 3, 4):
        last = infos["final_obs"][place]
        assert last in batch.single_observation_space
        assert last["observation"].tolist() == before["observation"][place].tolist()
        assert not last["action_mask"].any()


def test_gymnasium_makes_the_batch_and_its_wrappers_take_it():
    batch = RecordEpisodeStatistics(gymnasium.make_vec("eights/CrazyEights-v0", 8, rules={"target_score": 1}))
    observed, _ = batch.reset(seed=1)
    for _ in range(30):
        observed, *_ = batch.step(observed["action_mask"].argmax(1))

    assert isinstance(batch.unwrapped, CrazyEightsVectorEnv)
    assert set(batch.return_queue) == {-0.5, 0.5}
    with pytest.raises(ValueError, match="give 8 whole numbers"):
        batch.step([1, 2])


def test_the_guides_examples_run():
    page = (Path(__file__).parents[1] / "docs" / "learning.md").read_text(encoding="utf-8")
    names = {}
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, names)
    assert names["play"](View.of("2C 7H 9D", "7D")) == "9D"
    assert names["rewards"].shape == (256,)
