"""The whole service with uploaded random bots, against OpenSpiel and kaggle-environments."""

from itertools import combinations

from benchmarks.arena import fresh_server, play
from benchmarks.baseline import COMMIT, baseline
from benchmarks.metering import Metered
from benchmarks.peers import kaggle_run, openspiel_rounds_per_second
from benchmarks.reporting import in_turns, report, report_ratio
from eights import Rules
from eights.arena.match import play_deals
from eights.arena.records import Clock
from eights.arena.uploads import LocalBot, read_bundle
from eights.engine.deals import Dealing, label
from tests.support.servers import Server
from tests.support.work import RANDOM_BOT, admitted, rows

ENTRANTS = [f"random-{number}" for number in range(5)]
GAMES = 1000
SEED = "benchmark"


def _calls_and_rounds() -> tuple[int, int]:
    """The server doesn't count calls, but the same seed gives the same games here."""
    bundle = read_bundle(RANDOM_BOT.encode(), "bot.py")
    bots, rounds = [Metered(LocalBot(bundle)), Metered(LocalBot(bundle))], 0
    for pair in combinations(ENTRANTS, 2):
        dealing = Dealing(SEED, [label(name, 1) for name in pair])
        rounds += sum(
            len(game.endings) for game in play_deals(bots, dealing, range(GAMES // 2), Rules(), Clock())
        )
    return sum(bot.choices for bot in bots), rounds


def _kaggle_microseconds_per_call() -> float:
    seconds, calls_each = kaggle_run(episodes=40)
    return seconds / (2 * calls_each) * 1e6


def run(repeats: int) -> None:
    calls, rounds = _calls_and_rounds()
    with fresh_server() as server, fresh_server(baseline()) as released:
        for name in ENTRANTS:
            admitted(server.admin, name, source=RANDOM_BOT)
            admitted(released.admin, name, source=RANDOM_BOT)

        def rounds_per_second(server: Server) -> float:
            played = play(server, ENTRANTS, games_per_match=GAMES, seed=SEED)
            if played.rounds != rounds:
                raise RuntimeError(f"the server played {played.rounds} rounds, and this process {rounds}")
            return rounds / played.cpu_seconds

        ours, before, openspiel, kaggle = in_turns(
            repeats,
            lambda: rounds_per_second(server),
            lambda: rounds_per_second(released),
            lambda: openspiel_rounds_per_second(10_000),
            _kaggle_microseconds_per_call,
        )
        [(size, games)] = rows(server, _BYTES_AND_GAMES)
    report_ratio("Service with uploads / OpenSpiel with Python bots", ours, openspiel, "rounds per CPU s")
    report_ratio(f"  release {COMMIT} / OpenSpiel", before, openspiel, "rounds per CPU s")
    report("  our calls to bots in a round", f"{calls / rounds:.1f}")
    per_call = [rounds / rate / calls * 1e6 for rate in ours]
    report_ratio("kaggle-environments / service, cost of a call", kaggle, per_call, "CPU µs")
    report("Postgres bytes for a game", f"{size / games:,.0f}, over {games:,} games")


_BYTES_AND_GAMES = """
    SELECT sum(pg_total_relation_size(relid)), (SELECT count(*) FROM games) FROM pg_stat_user_tables
"""
