"""The whole service with the starter bots in JavaScript and Rust, against kaggle-environments."""

import tempfile
from itertools import combinations
from pathlib import Path

from benchmarks.arena import fresh_server, play
from benchmarks.metering import Metered
from benchmarks.peers import kaggle_run
from benchmarks.reporting import in_turns, report, report_ratio
from eights import Rules
from eights.arena.match import play_deals
from eights.arena.records import Clock
from eights.arena.uploads import LocalBot
from eights.engine.deals import Dealing, label
from tests.support.starters import built_starter, missing_toolchain, upload_file

ENTRANTS = 3
GAMES = {"javascript": 1000, "rust": 200}
"""In a match, so that each takes about as long."""
SEED = "benchmark"


def _calls_and_rounds(python_starter: Path, names: list[str], games: int) -> tuple[int, int]:
    """The server doesn't count calls, but every starter plays the same games as Python's does here."""
    bots, rounds = [Metered(LocalBot(python_starter)) for _ in range(2)], 0
    for pair in combinations(names, 2):
        dealing = Dealing(SEED, [label(name, 1) for name in pair])
        played = play_deals(bots, dealing, range(games // 2), Rules(), Clock())
        rounds += sum(len(game.endings) for game in played)
    return sum(bot.choices for bot in bots), rounds


def _kaggle_microseconds_per_call() -> float:
    seconds, calls_each = kaggle_run(episodes=20)
    return seconds / (2 * calls_each) * 1e6


def _compare(language: str, games: int, repeats: int, folder: Path) -> None:
    names = [f"{language}-{number}" for number in range(ENTRANTS)]
    calls, rounds = _calls_and_rounds(built_starter("python", folder / "python"), names, games)
    starter = built_starter(language, folder / language)
    with fresh_server() as server:
        for name in names:
            upload_file(server.admin, name, starter)

        def microseconds_per_call() -> float:
            played = play(server, names, games_per_match=games, seed=SEED)
            if played.rounds != rounds:
                raise RuntimeError(f"the server played {played.rounds} rounds, and this process {rounds}")
            return played.cpu_seconds / calls * 1e6

        ours, kaggle = in_turns(repeats, microseconds_per_call, _kaggle_microseconds_per_call)
    report_ratio(f"kaggle-environments / service, a call in {language}", kaggle, ours, "CPU µs")


def run(repeats: int) -> None:
    for language, games in GAMES.items():
        if missing := missing_toolchain(language):
            report(f"A call in {language}", f"not measured: {missing}")
            continue
        with tempfile.TemporaryDirectory() as folder:
            _compare(language, games, repeats, Path(folder))
