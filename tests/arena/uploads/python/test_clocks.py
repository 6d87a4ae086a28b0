"""A strategy's clocks show its own time, so nobody else's can signal to it."""

import time

from tests.support.strategies import Interrupted, answer_of, doing, games_of

SETUP = "import datetime, logging, os, time\nfrom datetime import datetime as moment"
CLOCKS = [
    "time.time()",
    "time.time_ns() / 1e9",
    "time.monotonic()",
    "time.monotonic_ns() / 1e9",
    "time.perf_counter()",
    "time.perf_counter_ns() / 1e9",
    "time.clock_gettime(time.CLOCK_REALTIME)",
    "time.clock_gettime_ns(time.CLOCK_BOOTTIME) / 1e9",
    "moment.now().timestamp()",
    "moment.now(datetime.UTC).timestamp()",
    "moment.utcnow().timestamp()",
    "moment.today().timestamp()",
    "logging.makeLogRecord({}).created",
]
READ = f"print({', '.join(CLOCKS)})"


def readings(bot):
    """For each clock, what it read each time."""
    return list(zip(*([float(word) for word in line.split()] for line in bot.log.splitlines()), strict=True))


def test_a_stall_in_one_rotation_does_not_show_in_the_next(upload):
    action = f"if view.turn == 1:\n    print(os.getpid(), end=' '); {READ}; time.sleep(0.6)"
    bot = upload(doing(action, SETUP))
    games_of(bot, deals=range(1))
    pids, *clocks = readings(bot)
    assert pids[0] == pids[1]
    assert [abs(second - first) < 0.3 for first, second in clocks] == [True] * len(CLOCKS)


def test_time_spent_waiting_for_others_does_not_show(upload):
    bot = upload(doing(f"if view.turn in (5, 6): {READ}", SETUP))
    games_of(Interrupted(bot, lambda: time.sleep(0.6)), deals=range(1), rotations=range(1))
    assert [0 < after - before < 0.3 for before, after in readings(bot)] == [True] * len(CLOCKS)


def test_a_bot_can_time_its_own_computing_and_sleep(upload):
    burn = "end = time.thread_time() + 0.05\nwhile time.thread_time() < end: pass"
    bot = upload(doing(f"{READ}\n{burn}\ntime.sleep(0.1)\n{READ}", SETUP))
    answer_of(bot)
    assert [0.149 < after - before < 0.3 for before, after in readings(bot)] == [True] * len(CLOCKS)


def test_the_calendar_begins_in_2000(upload):
    years = "time.gmtime()[0], time.localtime()[0], time.strftime('%Y'), datetime.date.today().year"
    given = "time.gmtime(0)[0], time.strftime('%Y', time.gmtime(0))"
    bot = upload(doing(f"print({years}, time.ctime()[-4:], time.asctime()[-4:], {given})", SETUP))
    answer_of(bot)
    assert bot.log.split() == ["2000"] * 6 + ["1970"] * 2
