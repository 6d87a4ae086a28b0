"""The clock inside a sandbox. It is exact for an honest strategy; the watchdog catches the others."""

import math
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from time import thread_time
from typing import Final

from librt.time import time as wall_clock

from eights.arena.records import Clock
from eights.arena.uploads.common.failures import OutOfTime, out_of_time
from eights.arena.uploads.common.limits import LATE_SETUPS, SETUP_SECONDS
from eights.arena.uploads.common.wire import Board

_TICK = 0.01
_RESOLUTION: Final = 0.001
_LEAST_LATE_SETUP = 0.005
"""Less than this is charged, rather than use up one of the few moves in which set-up is free."""
_ONCE_IS_FOR_LOADING = (
    ". A call marked @eights.once is charged to the game if it is given a position, "
    f"or once {LATE_SETUPS} moves have had such a call free"
)
_sleep = time.sleep


class Meter:
    """Charges CPU time, and time asleep, to a game's clock.

    Reading CPU time takes a system call and reading the wall clock doesn't. A move that is quick by the wall
    was quick, so CPU time is read about once a millisecond, and the doubt goes to the strategy.
    """

    def __init__(self, clock: Clock, board: Board) -> None:
        self.running = False
        self.clock = clock
        self._board = board
        self._move_time = clock.move_time_ms / 1000
        self._banks: dict[int, float] = {}
        self._lane = 0
        self._started = self._read_at = wall_clock()
        self._cpu_read = thread_time()
        self._slept = 0.0
        self._setup_left = SETUP_SECONDS
        self._excused = 0.0
        self._in_setup = False
        self._late_setups_left = LATE_SETUPS
        self._late_setup = 0.0  # The part of `_excused` that the strategy asked for.
        self._charged_for_once = False
        self._moves = 0
        self._seconds = self._worst_seconds = self._clock_share = 0.0

    def install(self) -> None:
        """Has Python code stopped when its time is up. Other code must call `check` itself."""
        signal.signal(signal.SIGPROF, self._tick)
        signal.setitimer(signal.ITIMER_PROF, _TICK, _TICK)

    def sit_again(self) -> None:
        """Gives the process a new one's time for set-up, and counts its thinking from nothing."""
        self._setup_left, self._late_setups_left = SETUP_SECONDS, LATE_SETUPS
        self._moves = 0
        self._seconds = self._worst_seconds = self._clock_share = 0.0

    def fill_bank(self, lane: int) -> None:
        self._banks[lane] = self.clock.time_bank_ms / 1000

    def start(self, lane: int) -> None:
        now = self._started = wall_clock()
        if not 0.0 <= now - self._read_at <= _RESOLUTION:
            self._read_at, self._cpu_read = now, thread_time()
        self._lane = lane
        self._slept = self._excused = self._late_setup = 0.0
        self._charged_for_once = False
        self.running = True

    def stop_move(self) -> None:
        self.running = False
        if self._count_move() > self._move_time:
            self._charge(free=self._move_time)

    def stop_failed(self, *, loading: bool) -> None:
        was_moving, self.running = self.running and not loading, False
        if was_moving:
            self._count_move()

    def post_thinking(self) -> None:
        self._board.post_thinking(self._moves, self._seconds, self._worst_seconds, self._clock_share)

    def _count_move(self) -> float:
        """Returns its time by the wall, which is unknown if that has been put back."""
        seconds = by_the_wall = wall_clock() - self._started
        if by_the_wall < 0.0:
            by_the_wall = math.inf
        if by_the_wall > _RESOLUTION:
            seconds = max(0.0, self._spent() - self._excused)
        self._moves += 1
        self._seconds += seconds
        if seconds > self._worst_seconds:
            self._worst_seconds = seconds
        if seconds > self._clock_share * self._move_time:  # Most moves are spared the look at the bank.
            self._clock_share = max(self._clock_share, seconds / (self._move_time + self._banks[self._lane]))
        return by_the_wall

    def stop_load(self) -> None:
        self.running = False
        self._charge(free=0.0)

    @contextmanager
    def setting_up(self) -> Iterator[None]:
        """What is spent inside comes out of the process's set-up time, while that lasts."""
        if self._in_setup:
            yield
            return
        before, excused = self._spent(), self._excused
        self._excuse(excused + self._setup_left)
        self._in_setup = True
        try:
            yield
        finally:
            used = min(self._spent() - before, self._setup_left)
            self._setup_left -= used
            self._in_setup = False
            self._excuse(excused + used)

    @contextmanager
    def running_once(self, shows_a_position: bool) -> Iterator[None]:
        """Surrounds what the strategy says is set-up.

        Nothing can tell loading from thinking that hides its position. But loading is needed in few moves,
        so only a few are excused.
        """
        if self._in_setup:
            yield
        elif shows_a_position or not self._late_setups_left:
            self._charged_for_once = True
            yield
        else:
            excused = self._excused
            try:
                with self.setting_up():
                    yield
            finally:
                self._late_setup += self._excused - excused

    def _excuse(self, seconds: float) -> None:
        self._excused = seconds
        self._board.post_setup(seconds)

    def _spent(self) -> float:
        return thread_time() - self._cpu_read - (self._started - self._read_at) + self._slept

    def _charge(self, free: float) -> None:
        if self._late_setup < _LEAST_LATE_SETUP:
            self._excused -= self._late_setup
        elif self._spent() - self._excused + self._late_setup > free:
            self._late_setups_left -= 1
        owed = self.check() - free
        if owed > 0:
            self._banks[self._lane] = max(0.0, self._banks[self._lane] - owed)

    def check(self) -> float:
        """The seconds that the move has used. Raises OutOfTime if that is too many."""
        spent = self._spent() - self._excused
        if spent <= self._move_time + self._banks[self._lane]:
            return spent
        if self._in_setup:
            raise OutOfTime(f"Out of time: a process has {SETUP_SECONDS:g} s in all for set-up")
        raise OutOfTime(out_of_time(self.clock) + _ONCE_IS_FOR_LOADING * self._charged_for_once)

    def _tick(self, number: int, frame: object) -> None:
        if self.running:
            self.check()

    def sleep(self, seconds: float) -> None:
        """What a strategy must be given to sleep with."""
        self._slept += max(0.0, seconds)
        self.check()
        _sleep(seconds)
