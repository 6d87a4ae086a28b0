"""How well, and at what cost, the house bots play classic two-seat games."""

from statistics import fmean, stdev
from time import process_time

from benchmarks.reporting import report
from eights import Rules
from eights.arena.match import HouseBot, play_deals
from eights.arena.players import Chair, Player, Sitting
from eights.arena.records import Clock
from eights.engine.deals import Dealing

DEALS = 1000
PAIRS = [("greedy", "random"), ("counter", "greedy"), ("montecarlo", "greedy"), ("montecarlo", "counter")]


class _Timed:
    def __init__(self, name: str) -> None:
        self._bot = HouseBot(name)
        self.choices, self.seconds = 0, 0.0

    def sit(self, sitting: Sitting) -> Player:
        self._player = self._bot.sit(sitting)
        return self

    def choose(self, chairs: list[Chair]) -> None:
        started = process_time()
        self._player.choose(chairs)
        self.seconds += process_time() - started
        self.choices += len(chairs)

    def close(self) -> None:
        self._player.close()


def run() -> None:
    for name, rival in PAIRS:
        bot = _Timed(name)
        games = play_deals(
            [bot, HouseBot(rival)], Dealing("benchmark", [name, rival]), range(DEALS), Rules(), Clock()
        )
        wins = [fmean(game.seating[seat] == 0 for seat in game.winner_seats) for game in games]
        by_deal = [fmean(wins[first : first + 2]) for first in range(0, len(wins), 2)]
        margin = 1.96 * stdev(by_deal) / DEALS**0.5
        cost = f"{bot.seconds / bot.choices * 1e6:,.1f} µs a choice"
        report(f"{name} against {rival}, {len(games):,} games", f"{fmean(wins):.1%} ± {margin:.1%}; {cost}")
