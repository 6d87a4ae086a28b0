"""How well, and at what cost, the house bots play classic two-seat games."""

from benchmarks.metering import Metered
from benchmarks.reporting import report
from eights import Rules
from eights.arena.match import HouseBot, play_deals
from eights.arena.records import Clock
from eights.engine.deals import Dealing
from tests.support.win_rates import win_rate_and_margin

DEALS = 1000
PAIRS = [("greedy", "random"), ("counter", "greedy"), ("montecarlo", "greedy"), ("montecarlo", "counter")]


def run() -> None:
    for name, rival in PAIRS:
        bot = Metered(HouseBot(name))
        games = play_deals(
            [bot, HouseBot(rival)], Dealing("benchmark", [name, rival]), range(DEALS), Rules(), Clock()
        )
        rate, margin = win_rate_and_margin(games)
        cost = f"{bot.seconds / bot.choices * 1e6:,.1f} µs a choice"
        report(f"{name} against {rival}, {len(games):,} games", f"{rate:.1%} ± {margin:.1%}; {cost}")
