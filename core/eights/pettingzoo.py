"""Crazy Eights as a PettingZoo AEC environment. Needs the `pettingzoo` extra."""

import random
from collections.abc import Mapping
from operator import attrgetter
from typing import Any, ClassVar

from numpy.typing import NDArray

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ImportError as error:
    raise ImportError("eights.pettingzoo needs one more package: pip install pettingzoo") from error

from eights.engine.rules import Rules
from eights.engine.rulesets import rules_from
from eights.game import Game
from eights.gymnasium import observation_space
from eights.learning._encoding import ACTIONS, encode_state, mask_of

__all__ = ["ACTIONS", "CrazyEightsEnv", "env"]


class CrazyEightsEnv(AECEnv):  # type: ignore[misc]
    """An episode is a game. As in a tournament, an agent acts only when it has a choice.

    At the end each agent's reward is its share of the win less an even share, so rewards sum to 0.
    """

    metadata: ClassVar[dict[str, Any]] = {
        "name": "crazy_eights_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self,
        seats: int = 2,
        rules: Rules | str | Mapping[str, Any] = "classic",
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f'render_mode must be None, "ansi" or "human", not {render_mode!r}')
        self.render_mode = render_mode
        self.game = Game(seats, rules_from(rules), seed=0)
        self.possible_agents = [f"player_{seat}" for seat in range(seats)]
        self._seeds = random.Random()
        self.action_spaces = {agent: spaces.Discrete(len(ACTIONS)) for agent in self.possible_agents}
        self.observation_spaces = {agent: observation_space(seats) for agent in self.possible_agents}

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        if seed is not None:
            self._seeds.seed(int(seed))
        self._deal()
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        seat, state = self.possible_agents.index(agent), self.game._state
        legal = state.legal_moves() if seat == state.seat else []
        return {"observation": encode_state(state, seat), "action_mask": mask_of(legal)}

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None or not 0 <= action < len(ACTIONS):
            raise ValueError(f"an action is a number from 0 to {len(ACTIONS) - 1}, not {action!r}")
        self.game.apply(ACTIONS[action])
        self._play_forced_moves()
        if self.game.over:
            winners = self.game.winners
            for seat, agent in enumerate(self.possible_agents):
                self.rewards[agent] = (seat in winners) / len(winners) - 1 / self.game.seats
                self.terminations[agent] = True
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        game, view = self.game, self.game.view()
        lines = [f"round {game.round}, top card {view.top_card}, suit {view.suit or 'any'}"]
        for seat, agent in enumerate(self.possible_agents):
            lines.append(f"{'>' if seat == game.seat else ' '} {agent} ({game.totals[seat]}): ")
            lines[-1] += " ".join(game.hand(seat))
        if self.render_mode == "ansi":
            return "\n".join(lines)
        print(*lines, sep="\n")
        return None

    def close(self) -> None:
        """It holds nothing."""

    def _deal(self) -> None:
        """A short game can end with no choice made; an episode needs one."""
        for _ in range(10_000):
            self.game = Game(self.game.seats, self.game.rules, self._seeds.getrandbits(128))
            self._play_forced_moves()
            if not self.game.over:
                return
        raise ValueError("under these rules nobody ever has a choice to make")

    def _play_forced_moves(self) -> None:
        self.game._play_forced_moves()
        self.agent_selection = self.possible_agents[self.game.seat]


class _InOrder(OrderEnforcingWrapper):  # type: ignore[misc]
    """PettingZoo's wrapper reaches each attribute by a failed lookup, which costs more than the game does."""

    agents = property(attrgetter("env.agents"))
    agent_selection = property(attrgetter("env.agent_selection"))

    def last(self, observe: bool = True) -> Any:
        return self.env.last(observe) if self._has_reset else super().last(observe)

    def __str__(self) -> str:
        return str(self.env)


def env(
    seats: int = 2, rules: Rules | str | Mapping[str, Any] = "classic", render_mode: str | None = None
) -> AECEnv:
    """The environment, wrapped to refuse calls made out of order."""
    return _InOrder(CrazyEightsEnv(seats, rules, render_mode))
