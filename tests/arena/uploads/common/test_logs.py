import pytest

from eights.arena.uploads import MEGABYTE, UploadedBot
from tests.support.strategies import FIRST_MOVE, answer_of, bundle_of, doing, games_of


def test_a_bot_that_prints_a_megabyte_a_move_plays_as_its_silent_twin(either):
    bot = either(doing("print('é' * 2**20); print('!', file=sys.stderr)", "import sys"))
    assert games_of(bot) == games_of(either(FIRST_MOVE))
    assert bot.log == "é" * 32 * 1024 + "\n[The log is cut here: it holds 64 KB.]\n"


def test_the_log_is_safe_to_store_and_outlives_a_crash(upload):
    bot = upload(doing("print('a\\0\\ud800'); print('b', file=sys.stderr); os._exit(1)", "import os, sys"))
    answer_of(bot)
    assert bot.log == "a\ufffd?\nb\n"


def test_an_exception_leaves_its_traceback_in_the_log(either):
    bot = either(doing("helper()", "def helper(): return [][0]"))
    answer_of(bot)
    assert "mine.py, line 3, in play\n  mine.py, line 1, in helper\nIndexError" in bot.log


@pytest.mark.parametrize(("size", "told"), [(0, "0 KB"), (9, "9 bytes"), (3 * MEGABYTE, "3,072 KB")])
def test_a_log_holds_as_many_bytes_as_it_is_given(sandbox, size, told):
    def log_after_printing(count):
        bot = UploadedBot(sandbox, bundle_of(doing(f"print('x' * {count}, end='')")), log_bytes=size)
        assert answer_of(bot) == "KD"
        return bot.log

    assert log_after_printing(size) == "x" * size
    assert log_after_printing(size + 1) == "x" * size + f"\n[The log is cut here: it holds {told}.]\n"


def test_a_large_log_takes_none_of_the_bots_memory(sandbox):
    bundle = bundle_of(doing("print(len(bytes(400 * 2**20)))"))
    bot = UploadedBot(sandbox, bundle, log_bytes=5000 * MEGABYTE)
    assert (answer_of(bot), bot.log) == ("KD", f"{400 * MEGABYTE}\n")
