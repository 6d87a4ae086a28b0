import json
import shutil
import subprocess
import sys
from pathlib import Path

from eights import Rules
from eights.arena.match import HouseBot, play_deals
from eights.arena.records import Clock
from eights.arena.uploads import LocalBot
from eights.engine.deals import Dealing
from eights.ranking.names import EntrantName
from eights.ranking.scoreboard import Scoreboard
from eights.ranking.standings import compute_standings
from eights.ranking.tallies import tally_games

EXAMPLE = Path(__file__).parents[2] / "examples" / "trained"


def against_greedy(folder, deals):
    table = [EntrantName("trained"), EntrantName("greedy")]
    games = play_deals(
        [LocalBot(folder), HouseBot("greedy")], Dealing("test", ["a", "b"]), range(deals), Rules(), Clock()
    )
    board = Scoreboard(table, 2)
    board.add_match(table, tally_games(games, 2))
    [row] = [row for row in compute_standings(board, finished=True).items if row.bot == "trained"]
    assert row.fault_count == 0
    return row


def test_the_trained_weights_beat_greedy_by_more_than_their_interval():
    assert against_greedy(EXAMPLE, deals=250).win_rate_interval[0] > 0.5


def test_training_writes_new_weights_that_the_bot_plays_with(tmp_path):
    folder = shutil.copytree(EXAMPLE, tmp_path / "trained")
    subprocess.run([sys.executable, "-B", folder / "train.py", "2"], check=True)

    before, after = (json.loads((each / "weights.json").read_text()) for each in (EXAMPLE, folder))
    assert before.keys() == after.keys() and before != after
    assert against_greedy(folder, deals=1).games == 2
