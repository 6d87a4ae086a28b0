"""Gymnasium environments, for one learner against chosen opponents. Needs the `gymnasium` extra."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

try:
    import gymnasium
    from gymnasium import spaces
    from gymnasium.vector.utils import batch_space
except ImportError as error:
    raise ImportError("eights.gymnasium needs one more package: pip install gymnasium") from error

from eights.bots.calling import check_house_name
from eights.bots.house import HOUSE_BOTS
from eights.engine.cards import MOVES, parse_move
from eights.engine.rules import Rules
from eights.engine.rulesets import rules_from
from eights.engine.stock import Dice
from eights.engine.tables import tables_for
from eights.engine.view import View
from eights.game import IllegalMoveError
from eights.learning._encoding import ACTIONS, LARGEST, as_rows, encode_state, mask_of, size_of_observation
from eights.learning._episodes import Episode, Episodes, Opponent, observe_all

__all__ = ["ACTIONS", "CrazyEightsEnv", "CrazyEightsVectorEnv"]

_Bot = str | Callable[[View], str]
_AnyRules = Rules | str | Mapping[str, Any]
_Observation = dict[str, NDArray[Any]]

gymnasium.register(
    "eights/CrazyEights-v0",
    entry_point="eights.gymnasium:CrazyEightsEnv",
    vector_entry_point="eights.gymnasium:CrazyEightsVectorEnv",
)


class CrazyEightsEnv(gymnasium.Env[_Observation, int]):
    """An episode is a game, and a step a choice. An opponent is a house bot's name or a function of a view.

    The only reward comes at the end: the learner's share of the win less an even share. An action that is
    masked out forfeits the game, as in a tournament.
    """

    def __init__(self, opponents: _Bot | Sequence[_Bot] = "greedy", rules: _AnyRules = "classic") -> None:
        self._table = _Table(opponents, rules)
        self._episode: Episode | None = None
        self.observation_space = observation_space(self._table.seats)
        self.action_space: spaces.Space[Any] = spaces.Discrete(len(ACTIONS))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[_Observation, dict[str, Any]]:
        super().reset(seed=seed)
        [self._episode] = self._table.deal(self.np_random, 1).running
        return _observation_of(self._episode), {}

    def step(self, action: int) -> tuple[_Observation, float, bool, bool, dict[str, Any]]:
        episode = self._begun()
        if episode.over:
            raise gymnasium.error.ResetNeeded("the game is over: call reset()")
        episode.act(int(action))
        return _observation_of(episode), episode.reward, episode.over, False, {"forfeited": episode.forfeited}

    def action_masks(self) -> NDArray[np.bool_]:
        """Under the name that maskable policies look for."""
        return mask_of(self._begun().legal).astype(np.bool_)

    def view(self) -> View:
        """The learner's, for building other features."""
        return self._begun().view()

    def _begun(self) -> Episode:
        if self._episode is None:
            raise gymnasium.error.ResetNeeded("call reset() first")
        return self._episode


class CrazyEightsVectorEnv(gymnasium.vector.VectorEnv[_Observation, NDArray[Any], NDArray[Any]]):
    """The same, for `num_envs` games in one call. One that ends is dealt anew in that same step."""

    metadata: ClassVar[dict[str, Any]] = {  # type: ignore[misc]
        "autoreset_mode": gymnasium.vector.AutoresetMode.SAME_STEP
    }

    def __init__(
        self, num_envs: int = 256, opponents: _Bot | Sequence[_Bot] = "greedy", rules: _AnyRules = "classic"
    ) -> None:
        if num_envs < 1:
            raise ValueError(f"num_envs must be at least 1, not {num_envs}")
        self.num_envs = num_envs
        self._table = _Table(opponents, rules)
        self._episodes: Episodes | None = None
        self.single_observation_space = observation_space(self._table.seats)
        self.single_action_space = spaces.Discrete(len(ACTIONS))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[_Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._episodes = self._table.deal(self.np_random, self.num_envs)
        return _observations_of(self._episodes.running), {}

    def step(
        self, actions: ArrayLike
    ) -> tuple[_Observation, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]]:
        episodes, chosen = self._begun(), np.asarray(actions)
        if chosen.shape != (self.num_envs,) or chosen.dtype.kind not in "iu":
            raise ValueError(
                f"give {self.num_envs} whole numbers, not {chosen.dtype} of shape {chosen.shape}"
            )
        rewards, ended = np.zeros(self.num_envs), np.zeros(self.num_envs, np.bool_)
        last, forfeited = np.full(self.num_envs, None), ended.copy()
        if over := episodes.act(chosen.tolist()):
            final = _observations_of([episode for _, episode in over])
            for (place, episode), row, mask in zip(over, *final.values(), strict=True):
                rewards[place], ended[place], forfeited[place] = episode.reward, True, episode.forfeited
                last[place] = {"observation": row, "action_mask": mask}
        ending = {"forfeited": forfeited, "_forfeited": ended}
        infos = {"final_obs": last, "_final_obs": ended, "final_info": ending, "_final_info": ended}
        return _observations_of(episodes.running), rewards, ended, np.zeros_like(ended), infos

    def views(self) -> list[View]:
        """The learner's in each game, for building other features."""
        return [episode.view() for episode in self._begun().running]

    def _begun(self) -> Episodes:
        if self._episodes is None:
            raise gymnasium.error.ResetNeeded("call reset() first")
        return self._episodes


def observation_space(seats: int) -> spaces.Space[Any]:
    return spaces.Dict(
        observation=spaces.Box(0, LARGEST, (size_of_observation(seats),), np.float32),
        action_mask=spaces.Box(0, 1, (len(ACTIONS),), np.int8),
    )


class _Table:
    def __init__(self, opponents: _Bot | Sequence[_Bot], rules: _AnyRules) -> None:
        self._bots = [opponents] if isinstance(opponents, str) or callable(opponents) else list(opponents)
        self._rules = rules_from(rules)
        self.seats = len(self._bots) + 1
        self._rules.check_table(self.seats)
        for bot in self._bots:
            if not callable(bot):
                check_house_name(bot)

    def deal(self, chance: np.random.Generator, count: int) -> Episodes:
        opponents: list[Opponent] = [
            partial(_ask, bot) if callable(bot) else HOUSE_BOTS[bot].strategy for bot in self._bots
        ]
        return Episodes(tables_for(self._rules), opponents, chance.bytes(32), count)


def _ask(function: Callable[[View], str], view: View, dice: Dice) -> int:
    legal = list(view.legal_moves)
    if MOVES[move := parse_move(function(view))] not in legal:
        raise IllegalMoveError(f"an opponent chose {MOVES[move]}: the legal moves are {', '.join(legal)}")
    return move


def _observation_of(episode: Episode) -> _Observation:
    return {"observation": encode_state(episode.state, 0), "action_mask": mask_of(episode.legal)}


def _observations_of(episodes: list[Episode]) -> _Observation:
    observations, legal = observe_all(episodes)
    masks = np.zeros((len(episodes), len(ACTIONS)), np.int8)
    masks.put(legal, 1)
    return {"observation": as_rows(observations), "action_mask": masks}
