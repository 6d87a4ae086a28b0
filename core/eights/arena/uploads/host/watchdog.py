"""The worker's own account of a sandboxed process's time, which holds whatever the process does."""

import os
import re
from pathlib import Path

from eights.arena.records import Clock
from eights.arena.uploads.common.limits import SETUP_SECONDS
from eights.arena.uploads.common.wire import Board

GRACE_SECONDS = 1.0
_OVERHEAD = 1.1
"""The process's CPU time includes our own work in it, such as collecting garbage."""
_STATE, _USER_TICKS, _SYSTEM_TICKS = 0, 11, 12
_ASLEEP = b"S"
_OWN_MEMORY = re.compile(rb"^(?:Private_Clean|Private_Dirty|Swap): +(\d+) kB", re.MULTILINE)
_KERNEL_BYTES = 512 * 1024
"""For a process's page tables and its socket."""


class ProcessState:
    """What the kernel says of a process."""

    def __init__(self, pid: int) -> None:
        self._sizes = Path(f"/proc/{pid}/smaps_rollup")
        self._stat = Path(f"/proc/{pid}/stat")

    def read(self) -> tuple[float, bool]:
        """Its seconds of CPU time, and whether it is asleep."""
        try:
            fields = self._stat.read_bytes().rpartition(b")")[2].split()
        except (FileNotFoundError, ProcessLookupError):
            return 0.0, False  # It went with the fork server, which its socket is about to show.
        ticks = int(fields[_USER_TICKS]) + int(fields[_SYSTEM_TICKS])
        return ticks / os.sysconf("SC_CLK_TCK"), fields[_STATE] == _ASLEEP

    def own_bytes(self) -> int | None:
        """The memory that it shares with no other process. None where that can't be read."""
        try:
            kilobytes = _OWN_MEMORY.findall(self._sizes.read_bytes())
        except OSError:
            return None
        return 1024 * sum([int(each) for each in kilobytes]) + _KERNEL_BYTES if kilobytes else None


class Watchdog:
    """Time counts when the process runs, or is seen asleep with a turn to answer.

    Time spent waiting for a busy host, or stopped, doesn't. No turn may take more than its game's whole
    clock, and the process no more than all its games' clocks together.
    """

    def __init__(self, state: ProcessState, clock: Clock, board: Board, cpu_before: float = 0.0) -> None:
        """`cpu_before` is what the process used in earlier sittings."""
        self._read = state.read
        self._board = board
        self._move_time = clock.move_time_ms / 1000
        self._game_time = self._move_time + clock.time_bank_ms / 1000
        self._earned = cpu_before + SETUP_SECONDS + GRACE_SECONDS
        self._slept = 0.0
        self._turns = 0
        self._watched: int | None = None
        self._spent_before = 0.0

    def expect(self, turns: int, new_games: int) -> None:
        self._turns = turns
        self._watched = None
        self._earned += (turns * self._move_time + new_games * self._game_time) * _OVERHEAD

    def is_overdue(self, waited: float) -> bool:
        """`waited` is how long the process has just been waited for in vain."""
        cpu, asleep = self._read()
        self._slept += waited * asleep
        spent = cpu + self._slept
        setup = self._board.setup_seconds()
        turn = self._board.moves(self._turns).count
        if self._watched is None or turn > self._watched:
            # Read again, so that nothing spent on an earlier turn is put down to this one.
            self._watched, self._spent_before = turn, self._read()[0] + self._slept
        allowed = self._move_time + self._game_time + setup + GRACE_SECONDS
        return spent - self._spent_before > allowed or spent > self._earned
