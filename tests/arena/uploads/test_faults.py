"""A strategy that misbehaves forfeits its own game, for the right cause."""

import psutil
import pytest

from eights.arena.match import ask
from eights.arena.records import Cause, Clock
from eights.arena.strikes import MAX_STRIKES
from tests.support.strategies import FIRST_MOVE, POSITION, ROOMY, TIGHT, answer_of, doing, faults_in, games_of

BURN = """
import time
def burn(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end: pass
"""


@pytest.mark.parametrize(
    ("action", "cause", "told"),
    [
        ("return 'AS'", Cause.ILLEGAL_MOVE, "'AS' is not a legal move"),
        ("return 'banana'", Cause.ILLEGAL_MOVE, "'banana' is not a move. The legal moves were KD, 7H"),
        ("return None", Cause.BAD_REPLY, "play returned None"),
        ("return view.legal_moves[:1]", Cause.BAD_REPLY, "play returned ["),
        ("1 / 0", Cause.EXCEPTION, "ZeroDivisionError: division by zero (mine.py, line 3, in play)"),
        ("raise ValueError('\\0\\ud800' * 99999)", Cause.EXCEPTION, "ValueError"),
        ("play(view)", Cause.EXCEPTION, "RecursionError"),
        ("sys.exit(3)", Cause.EXCEPTION, "SystemExit: 3"),
    ],
)
def test_a_mistake_has_the_same_cause_in_a_sandbox_and_out(either, action, cause, told):
    fault = answer_of(either(doing(action, "import sys")))
    assert (fault.cause, told in fault.message) == (cause, True), fault.message


@pytest.mark.parametrize(
    ("action", "cause", "told"),
    [
        ("while True: pass", Cause.TIMEOUT, "(mine.py, line 3, in play)"),
        ("time.sleep(3600)", Cause.TIMEOUT, "(mine.py, line 3, in play)"),
        ("while True: time.sleep(0.01)", Cause.TIMEOUT, "Out of time"),
        (
            "try: time.sleep(1)\nexcept BaseException: time.sleep = None\nsum(range(10**15))",
            Cause.TIMEOUT,
            "killed",
        ),
        ("queue.Queue().get()", Cause.TIMEOUT, "killed"),
        ("input()", Cause.EXCEPTION, "EOFError"),
        ("raise KeyboardInterrupt", Cause.EXCEPTION, "KeyboardInterrupt"),
        ("os._exit(0)", Cause.EXCEPTION, "exited with status 0"),
        ("sys.modules['ctypes'].string_at(0)", Cause.EXCEPTION, "crashed: Segmentation fault"),
        ("os.abort()", Cause.EXCEPTION, "crashed"),
        ("bytearray(2**30)", Cause.MEMORY, "512 MB"),
    ],
)
def test_the_sandbox_names_the_cause_and_leaves_no_process(upload, sandbox, action, cause, told):
    fault = answer_of(upload(doing(action, "import os, queue, sys, time")), TIGHT)
    assert (fault.cause, told in fault.message) == (cause, True), fault.message
    assert psutil.Process(sandbox.server_pid()).children() == []


def test_memory_eaten_a_little_at_a_time_is_a_memory_fault(upload):
    fault = answer_of(upload(doing("while True: kept.append(bytes(200_000))", "kept = []")))
    assert fault.cause is Cause.MEMORY


def test_the_globals_of_finished_games_do_not_use_up_the_memory(upload):
    bot = upload("import numpy\nweights = numpy.ones(2_500_000)\n" + FIRST_MOVE)
    assert not faults_in(games_of(bot, deals=range(35), width=2))


@pytest.mark.parametrize("failure", ["1 / 0", "while True: pass", "os._exit(1)", "bytearray(2**30)"])
def test_a_fault_in_one_position_forfeits_that_game_alone(upload, failure):
    def strategy(unlucky):
        return f"""
            import os, random
            seen = []
            def play(view):
                seen.append(random.randrange(99))
                if view.turn == 1: print(view.game)
                if (view.game, view.turn) == ({unlucky!r}, 9):
                    {failure}
                return view.legal_moves[sum(seen) % len(view.legal_moves)]
        """

    sound = upload(strategy(None))
    expected = games_of(sound, deals=range(6), width=4)
    unlucky = sound.log.split()[2]
    rival = upload(doing("print(view.game, view.turn)"))
    games = games_of(upload(strategy(unlucky)), deals=range(6), width=4, clock=Clock(100, 100))
    assert [(fault.view["game"], fault.view["turn"]) for fault in faults_in(games)] == [(unlucky, 9)]
    assert sum(game == twin for game, twin in zip(games, expected, strict=True)) == len(games) - 1

    games_of(upload(strategy(unlucky)), rival, deals=range(6), width=4, clock=Clock(100, 100))
    asked = rival.log.splitlines()
    assert len(asked) == len(set(asked)) > 0


@pytest.mark.parametrize("failure", ["while True: pass", "os._exit(1)"])
def test_a_bot_that_keeps_failing_is_no_longer_waited_for(upload, failure):
    bot = upload(doing(f"print('asked')\n{failure}", "import os"))
    assert len(faults_in(games_of(bot, deals=range(20), clock=TIGHT))) == 40
    assert bot.log.count("asked") == MAX_STRIKES


def test_a_good_answer_between_deaths_keeps_the_bot_in_play(upload):
    bot = upload(doing("if view.turn == 2: os._exit(1)", "import os"))
    later = type(POSITION).from_json(POSITION.to_json() | {"turn": 2})
    assert ask(bot, [later, POSITION] * 8, ROOMY)[1::2] == ["KD"] * 8


def test_overruns_draw_on_the_bank_until_it_is_empty(upload):
    bot = upload(doing("burn(0.07)", BURN))
    faults = faults_in(games_of(bot, deals=range(1), clock=Clock(20, 125)))
    assert [(fault.cause, fault.view["turn"]) for fault in faults] == [(Cause.TIMEOUT, 3)] * 2


def test_only_the_first_load_is_free(upload):
    first, second = ask(upload(BURN + "burn(0.2)\n" + FIRST_MOVE), [POSITION] * 2, TIGHT)
    assert (first, second.cause) == ("KD", Cause.TIMEOUT)
    assert "@eights.once" in second.message


def test_set_up_has_a_limit_too(upload):
    fault = answer_of(upload("import time\ntime.sleep(11)\n" + FIRST_MOVE), TIGHT)
    assert (fault.cause, "10 s in all for set-up" in fault.message) == (Cause.TIMEOUT, True)


def test_a_bot_with_no_bank_can_still_be_loaded_for_each_game(upload):
    assert not faults_in(games_of(upload(FIRST_MOVE), clock=Clock(1000, 0)))


def test_a_forgotten_breakpoint_does_nothing_in_the_sandbox(upload):
    assert answer_of(upload(doing("breakpoint()"))) == "KD"
