import json
import subprocess

import pytest

from eights import RulesError
from eights.local import house_bot, play
from tests.support.commands import EIGHTS

FIRST = "def play(view): return view.legal_moves[0]"


def first(view):
    return view.legal_moves[0]


def rows(standings):
    return {row.bot: row for row in standings.items}


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "first.py").write_text(FIRST)
    return path


def test_a_function_a_file_and_the_command_play_the_same_games(file):
    of_function = play(first, "random", games=20, seed=1)
    assert play(file, "random", games=20, seed=1) == of_function
    command = [*EIGHTS, "play", file, "random", "--games", "20", "--seed", "1", "--json", "--in-process"]
    printed = subprocess.run(command, capture_output=True, check=True, timeout=120).stdout
    assert json.loads(printed) == of_function.json


def test_bots_are_named_after_themselves_or_by_a_dict_and_greedy_fills_the_table(file):
    standings = play(first, lambda view: first(view), {"mine": str(file)}, seats=5, games=5, sandbox=False)
    assert rows(standings).keys() == {"first", "lambda", "mine", "greedy", "greedy-2"}


def test_a_format_takes_its_settings():
    duel = play("random", "greedy", format="duel", margin=0.1, seed=1)
    assert duel.verdict.winner.bot == "greedy"
    marks = rows(
        play({"called": house_bot("greedy")}, "greedy", baselines="random", games=20, rules="pesten")
    )
    assert marks.keys() == {"called", "greedy"}
    assert marks["called"].wins == marks["greedy"].wins


def test_a_forfeit_is_a_warning_and_an_exception_passes_through():
    with pytest.warns(UserWarning, match="lambda forfeited a game .illegal_move.*not played"):
        assert rows(play(lambda view: "banana"))["lambda"].fault_count == 8
    with pytest.raises(ZeroDivisionError):
        play(lambda view: 1 / 0)


@pytest.mark.parametrize(
    ("bots", "options", "error", "words"),
    [
        ((), {}, TypeError, "at least one bot"),
        ((7,), {}, TypeError, "not int"),
        (("gredy",), {}, FileNotFoundError, "house bots"),
        (("greedy",), {"ladder": True}, TypeError, "'ladder'"),
        (("greedy",), {"games": 0}, ValueError, "whole number from 1"),
        (("greedy",), {"games": 2.5}, ValueError, "whole number"),
        (("greedy",), {"format": "swiss"}, ValueError, "one of round_robin"),
        (("greedy",), {"margin": 0.1}, ValueError, "format duel"),
        (("greedy",) * 3, {"format": "duel"}, ValueError, "two entrants"),
        (("greedy",), {"rules": {"hand_size": 9}, "seats": 8}, RulesError, "hand_size"),
    ],
)
def test_a_mistake_is_named(bots, options, error, words):
    with pytest.raises(error, match=words):
        play(*bots, **options)
