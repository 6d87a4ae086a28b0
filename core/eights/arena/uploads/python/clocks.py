"""Clocks that show a strategy only its own time: what its process has computed and slept, since 2000 began.

The time of day would tell it how long others took: whether an opponent had a choice to think about, or how
long its own twin stalled in the rotation before. Like the list of offered modules, this confines nothing.
"""

import ctypes
import datetime
import gc
import os
import time
from collections.abc import Callable
from time import thread_time_ns
from typing import Any

from eights.arena.uploads.python.patches import Patch

_START_NS = 946_684_800 * 10**9
_PID = 1
"""A real one would count the processes that came before."""

_slept_ns = 0


def patches(sleep: Callable[[float], None]) -> list[Patch]:
    """`sleep` does the sleeping, and charges for it."""

    def counted_sleep(seconds: float) -> None:
        global _slept_ns
        sleep(seconds)
        _slept_ns += round(seconds * 1e9)

    localtime, strftime, asctime = time.localtime, time.strftime, time.asctime
    replacements: dict[str, Callable[..., object]] = {
        "sleep": counted_sleep,
        "time": _now,
        "time_ns": _now_ns,
        "monotonic": _elapsed,
        "monotonic_ns": _elapsed_ns,
        "perf_counter": _elapsed,
        "perf_counter_ns": _elapsed_ns,
        "clock_gettime": lambda clock: _read_ns(clock) / 1e9,
        "clock_gettime_ns": _read_ns,
        "localtime": _now_by_default(localtime),
        "gmtime": _now_by_default(time.gmtime),
        "ctime": _now_by_default(time.ctime),
        "asctime": lambda when=None: asctime(when or localtime(_now())),
        "strftime": lambda layout, when=None: strftime(layout, when or localtime(_now())),
    }
    return [*(Patch(time, *each) for each in replacements.items()), Patch(os, "getpid", lambda: _PID)]


def patch_datetime() -> None:
    """For good. A class that is written in C takes no new attribute, but its dictionary does."""

    def now(cls: type[datetime.datetime], tz: datetime.tzinfo | None = None) -> datetime.datetime:
        return cls.fromtimestamp(_now(), tz)

    def utcnow(cls: type[datetime.datetime]) -> datetime.datetime:
        return now(cls, datetime.UTC).replace(tzinfo=None)

    def today(cls: type[datetime.date]) -> datetime.date:
        return cls.fromtimestamp(_now())

    methods: dict[type, list[Any]] = {datetime.date: [today], datetime.datetime: [now, utcnow]}
    for owner, functions in methods.items():
        [attributes] = gc.get_referents(vars(owner))
        attributes.update({function.__name__: classmethod(function) for function in functions})
        ctypes.pythonapi.PyType_Modified(ctypes.py_object(owner))


def _elapsed_ns() -> int:
    return thread_time_ns() + _slept_ns


def _elapsed() -> float:
    return _elapsed_ns() / 1e9


def _now_ns() -> int:
    return _START_NS + _elapsed_ns()


def _now() -> float:
    return _now_ns() / 1e9


def _read_ns(clock: int) -> int:
    if clock in (time.CLOCK_PROCESS_CPUTIME_ID, time.CLOCK_THREAD_CPUTIME_ID):
        return thread_time_ns()
    return _now_ns() if clock == time.CLOCK_REALTIME else _elapsed_ns()


def _now_by_default(convert: Callable[[float], object]) -> Callable[..., object]:
    return lambda seconds=None: convert(_now() if seconds is None else seconds)
