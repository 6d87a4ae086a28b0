"""What a strategy's files may hold and do, in a sandbox and out of one."""

import gzip
import io
import pickle

import numpy as np
import pytest

from eights.arena.records import Cause
from tests.support.strategies import FIRST_MOVE, answer_of, doing, faults_in, games_of


def test_play_is_the_bot_whatever_surrounds_it(either):
    bot = either("""
        from __future__ import annotations
        import dataclasses, typing
        from eights import Move, View

        def play(view: View) -> Move:
            assert typing.get_type_hints(Choice)["move"] is Move
            return helper(view).move

        @dataclasses.dataclass
        class Choice:
            move: Move
            count: typing.ClassVar[int] = 0

        def helper(view):
            return Choice(view.legal_moves[1])

        if __name__ == "__main__":
            raise SystemExit("the block ran")
    """)
    assert answer_of(bot) == "7H"


def test_a_file_saved_on_windows_plays_as_the_clean_one_does(upload):
    clean = "# coding: utf-8\n# Zoë\ndef play(view):\n\treturn view.legal_moves[-len('é')]\n"
    assert games_of(upload(clean.replace("\n", "\r\n").encode("utf-16"))) == games_of(upload(clean))


@pytest.mark.parametrize("spelling", ["'7H'", "'7h'", "numpy.array(view.legal_moves)[1]"])
def test_a_plain_string_is_a_fine_answer(either, spelling):
    assert answer_of(either(f"import numpy\ndef play(view): return {spelling}")) == "7H"


@pytest.mark.parametrize(
    ("source", "told"),
    [
        ("def move(view): pass", "mine.py has no function named play"),
        ("play = 3", "mine.py has no function named play"),
        ("", "mine.py has no function named play"),
        ("x = 1\ndef play(view)\n    pass", "SyntaxError: expected ':' (mine.py, line 2)"),
        ("x = 1\ny = {}['k']", "KeyError: 'k' (mine.py, line 2)"),
        ("import math\nimport torch", "'torch' is not in the upload, and is not among the modules offered"),
        ("import math\nimport socket", "(mine.py, line 2)"),
        (
            "open('weights.json')",
            "Not in the upload (data files go in a .zip, beside bot.py): 'weights.json'",
        ),
        ("open('notes.txt', 'w')", "A bot can't write files"),
        ('{\n "cells": [],\n "nbformat": 4\n}', "mine.py is a Jupyter notebook"),
        (b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n\x00", "mine.py is a PDF"),
        (b"{\\rtf1\\ansi def play}", "rich text"),
        (b"\x89PNG\r\n\x1a\n\x00\x00", "a binary file"),
        ({"bot.py": "import a.b", "a/b.py": "\n\n1 +"}, "(a/b.py, line 3)"),
        ("def play(): pass", "It is called as play(view)"),
    ],
)
def test_a_strategy_that_cannot_run_is_told_the_cause_and_the_line(either, source, told):
    fault = answer_of(either(source))
    assert fault.cause is Cause.EXCEPTION
    assert told in fault.message


def test_helper_modules_and_packages_are_imported_from_the_upload(either):
    files = {
        "bot.py": doing(
            "import late; print(late.N, queue.N, pack.N, inner.N, loose.leaf.N, sibling.N)",
            "import queue, pack, loose.leaf\nfrom pack import inner\nfrom . import sibling",
        ),
        "late.py": "N = 1",
        "queue.py": "N = 2",
        "pack/__init__.py": "from .inner import N as M\nN = M - 1",
        "pack/inner.py": "from ..queue import N\nN *= 2",
        "loose/leaf.py": "N = 5",
        "sibling.py": "import bot\nN = 6",
    }
    bot = either(files)
    assert (answer_of(bot), bot.log) == ("KD", "1 2 3 4 5 6\n")


def _saved(save, *arrays, **named):
    buffer = io.BytesIO()
    save(buffer, *arrays, **named)
    return buffer.getvalue()


DATA = {
    "data/n.txt": b"1 2\r\n3 4\r\n",
    "data/n.npy": _saved(np.save, [1, 2, 3, 4]),
    "data/n.npz": _saved(np.savez_compressed, w=[1, 2, 3, 4]),
    "n.json": "[1, 2, 3, 4]".encode("utf-8-sig"),
    "n.csv": "é,2,3,4\r\n".encode("utf-16"),
    "n.gz": gzip.compress(b"[1, 2, 3, 4]", mtime=0),
    "n.pickle": pickle.dumps(np.arange(5)),
}


@pytest.mark.parametrize(
    "ten",
    [
        "len(open('data/n.txt', 'rb').read())",
        "len((HERE / 'data' / 'n.txt').read_text()) + 2",
        "sum(json.load(open(os.path.join(os.path.dirname(os.path.abspath(__file__)), 'n.json'))))",
        "sum(json.loads(Path(__file__).resolve().with_name('n.json').read_text()))",
        "next(csv.reader(open('./n.csv', newline=''))).index('é') + 10",
        "np.load(HERE / 'data/n.npy').sum()",
        "np.load('data/n.npz')['w'].sum()",
        "np.loadtxt('data/n.txt').sum()",
        "sum(json.load(gzip.open('n.gz', 'rt')))",
        "pickle.load(open('n.pickle', 'rb')).sum()",
        "os.path.getsize('data/n.txt') * (HERE / 'n.gz').is_file() * (not Path('no').exists())",
        "len(os.listdir('data') + list(HERE.glob('*/*.np?')) + list(HERE.rglob('*.txt'))) + 4",
        "len(list((HERE / 'data').iterdir())) + 7 * os.path.isdir('data')",
    ],
)
def test_data_files_are_served_from_memory(either, ten):
    setup = """
        import csv, gzip, json, os, pickle, numpy as np
        from pathlib import Path
        HERE = Path(__file__).parent
    """
    assert answer_of(either({"bot.py": doing(f"assert {ten} == 10", setup), **DATA})) == "KD"


def test_twenty_megabytes_of_weights_can_be_played_with(upload):
    source = doing(
        "assert weights().shape == (2_500_000,)",
        "import eights, numpy\n@eights.once\ndef weights(): return numpy.load('w.npy')",
    )
    bot = upload({"bot.py": source, "w.npy": _saved(np.save, np.zeros(2_500_000))})
    assert not faults_in(games_of(bot, deals=range(30)))


def test_each_game_pickles_its_own_classes(either):
    source = doing(
        "assert type(pickle.loads(pickle.dumps(Node()))) is Node", "import pickle\nclass Node: pass"
    )
    assert not faults_in(games_of(either(source)))


def test_a_strategy_can_search_with_the_engine(either):
    search = "game = eights.Game.from_view(view); game.apply(view.legal_moves[0]); game.play_out_round()"
    bot = either(doing(search, "import eights"))
    assert games_of(bot, deals=range(1)) == games_of(either(FIRST_MOVE), deals=range(1))
