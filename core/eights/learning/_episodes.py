"""Games in which a learner has seat 0, and its opponents move by themselves."""

from collections.abc import Callable
from typing import Final, final

from eights.arena.chair import Chair
from eights.bots.simple import Reflex
from eights.engine.codes import MOVE_COUNT, NO_MOVE
from eights.engine.game_state import GameState
from eights.engine.native import i64
from eights.engine.stock import Dice
from eights.engine.tables import Tables
from eights.engine.view import View
from eights.learning._observations import Observations

Opponent = Reflex | Callable[[View, Dice], int]

_MOST_DEALS: Final = 10_000


@final
class Episode:
    """It rests where the learner has a choice, or at the end. The cut makes every seat as good."""

    def __init__(self, tables: Tables, opponents: list[Opponent], key: bytes) -> None:
        self.state = GameState(tables, len(opponents) + 1, key)
        self.legal: list[int] = []
        self.forfeited = False
        self._opponents = opponents
        self._chairs = [Chair(self.state, 0, seat, key + bytes([seat])) for seat in range(self.state.seats)]
        self._play_on()

    @property
    def over(self) -> bool:
        return self.forfeited or self.state.over

    @property
    def reward(self) -> float:
        """At the end, its share of the win less an even share."""
        if not self.over:
            return 0.0
        winners = self.state.winners()
        won = not self.forfeited and 0 in winners
        return (1 / len(winners) if won else 0.0) - 1 / self.state.seats

    def act(self, action: i64) -> None:
        """One that isn't legal forfeits the game, as in a tournament."""
        for legal in self.legal:
            if legal == action:
                self.state.apply(action)
                self._play_on()
                return
        self.forfeited = True
        self.legal = []

    def observe(self, observations: Observations) -> None:
        now = self.state.round
        sizes: list[int] = [hand.size for hand in now.hands]
        observations.add(now, 0, sizes, self.state.totals, len(now.stock.cards))

    def view(self) -> View:
        chair = self._chairs[0]
        chair.offered = self.legal
        return chair.view()

    def _play_on(self) -> None:
        state = self.state
        while not state.over:
            now = state.round
            move = now.forced_move()
            if move == NO_MOVE:
                chair = self._chairs[now.seat]
                if now.seat == 0:
                    chair.ask()
                    self.legal = now.legal_moves()
                    return
                opponent = self._opponents[now.seat - 1]
                if isinstance(opponent, Reflex):
                    move = opponent.choose(now, chair.dice)
                else:
                    chair.ask()
                    move = opponent(chair.view(), chair.dice)
            state.apply(move)
        self.legal = []


@final
class Episodes:
    """Episodes side by side. Each has its own run of keys, so none depends on how the others are played."""

    def __init__(self, tables: Tables, opponents: list[Opponent], key: bytes, count: int) -> None:
        self._tables = tables
        self._opponents = opponents
        self._key = key
        self._dealt = [0] * count
        self.running = [self._deal(place) for place in range(count)]

    def act(self, actions: list[int]) -> list[tuple[int, Episode]]:
        """Gives those that have ended, with their places, where new ones have begun."""
        ended: list[tuple[int, Episode]] = []
        for place in range(len(self.running)):
            episode = self.running[place]
            episode.act(actions[place])
            if episode.over:
                ended.append((place, episode))
                self.running[place] = self._deal(place)
        return ended

    def _deal(self, place: int) -> Episode:
        """A short game can end with no choice made, and an episode needs one."""
        for _ in range(_MOST_DEALS):
            self._dealt[place] += 1
            episode = Episode(
                self._tables, self._opponents, self._key + f" {place} {self._dealt[place]}".encode()
            )
            if not episode.over:
                return episode
        raise ValueError("under these rules nobody ever has a choice to make")


def observe_all(episodes: list[Episode]) -> tuple[Observations, list[int]]:
    """With the places of the 1s among their action masks, laid end to end."""
    observations = Observations()
    legal: list[int] = []
    start = 0
    for episode in episodes:
        episode.observe(observations)
        for action in episode.legal:
            legal.append(start + action)
        start += MOVE_COUNT
    return observations, legal
