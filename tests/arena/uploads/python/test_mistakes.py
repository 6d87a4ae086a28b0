"""What beginners often do either works, or is told what to write instead."""

import pickle

import pytest

from eights.arena.match import ask
from eights.arena.records import Cause
from tests.support.strategies import FIRST_MOVE, POSITION, TIGHT, answer_of, doing, faults_in, games_of

# A `Model` with `move = "7H"`, as a script that defined the class would save it.
SAVED_BY_A_SCRIPT = b"c__main__\nModel\n)\x81" + pickle.dumps({"move": "7H"}, 2)[2:-1] + b"b."
LOADS_IT = "import pickle\ndef play(view): return pickle.load(open('model.pkl', 'rb')).move\n"


@pytest.mark.parametrize(
    ("source", "told"),
    [
        (FIRST_MOVE + "exit()", "never exits"),
        (doing("quit(1)"), "SystemExit: 1 (mine.py, line 3, in play). A strategy returns a move"),
        ("import helper", "If helper.py is yours, send the folder"),
        ("import unittest", 'import it under `if __name__ == "__main__":`'),
        ({"bot.py": LOADS_IT, "model.pkl": SAVED_BY_A_SCRIPT}, "define that class in bot.py"),
    ],
    ids=["exit", "quit", "helper", "unittest", "pickle"],
)
def test_it_says_what_to_write_instead(either, source, told):
    assert told in answer_of(either(source)).message


@pytest.mark.parametrize("first_line", ["class Model: pass", "import train"])
def test_a_pickle_that_a_script_saved_finds_its_class(either, first_line):
    files = {
        "bot.py": f"{first_line}\n{LOADS_IT}",
        "train.py": "class Model: pass",
        "model.pkl": SAVED_BY_A_SCRIPT,
    }
    assert answer_of(either(files)) == "7H"


def test_arguments_may_be_parsed_at_the_top_level(either):
    assert answer_of(either(doing("", "import argparse\nargparse.ArgumentParser().parse_args()"))) == "KD"


@pytest.mark.parametrize("top_level", ["table()", ""])
def test_an_enum_in_a_once_result_fits_every_game(either, top_level):
    setup = f"""
        import eights, enum
        Suit, Other = enum.Enum("Suit", "C D"), enum.Enum("Other", "C D")
        @eights.once
        def table(): return {{Suit.C: Suit.D}}
        {top_level}
    """
    action = "assert Suit.C != table()[Suit.C] == Suit.D != Other.D and Other.C not in table()"
    assert not faults_in(games_of(either(doing(action, setup)), width=2))


@pytest.mark.parametrize("slow", ["time.sleep(0.3)", "sum(range(10**15 if hasattr(time, 'seen') else 0))"])
def test_a_slow_top_level_is_pointed_to_once(upload, slow):
    _, second = ask(upload(doing("", f"import time\n{slow}\ntime.seen = True")), [POSITION] * 2, TIGHT)
    assert (second.cause, "@eights.once" in second.message) == (Cause.TIMEOUT, True)
