"""Keeping an upload's process for its next sitting, since starting one costs as much as dozens of games.

docs/security.md says what a bot can learn by this, and why that is nothing of use.
"""

import threading
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import monotonic

from eights.arena.uploads.common.limits import MEGABYTE, MEMORY_LIMIT_MB
from eights.arena.uploads.host.process import Process
from eights.engine.deals import Cards, any_overlap

MOST_IDLE = 200
"""Each holds two of the worker's file descriptors."""
LARGEST_IDLE_BYTES = MEMORY_LIMIT_MB * MEGABYTE // 4


class Supply:
    """Where one bot's sittings leave their processes, and look for one. This one keeps none."""

    def take(self) -> Process | None:
        return None

    def keep(self, process: Process) -> None:
        process.close()


class OneProcess(Supply):
    """The same process for every sitting, where it doesn't matter what a bot remembers."""

    def __init__(self) -> None:
        self._kept: Process | None = None

    def take(self) -> Process | None:
        kept, self._kept = self._kept, None
        return kept

    def keep(self, process: Process) -> None:
        self.close()
        self._kept = process

    def close(self) -> None:
        if kept := self.take():
            kept.close()


@dataclass(eq=False, slots=True)
class _Idle:
    process: Process
    serves: Hashable
    seen: list[Cards]
    size: int
    held_for: "Loan | None"
    since: float = field(default_factory=monotonic)


class IdleProcesses:
    """Stopped processes that wait for another table, in `most_bytes` of memory between them. Thread-safe."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._idle: list[_Idle] = []
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._idle)

    @contextmanager
    def lending(self) -> Iterator["Loan"]:
        """For one piece of work. No other gets its processes until it is done, nor ever if it fails."""
        loan = Loan(self)
        try:
            yield loan
        except BaseException:
            loan.end()
            raise
        with self._lock:
            for each in self._idle:
                if each.held_for is loan:
                    each.held_for = None

    def end_those_idle_for(self, seconds: float) -> None:
        latest = monotonic() - seconds
        self._end([each for each in self._idle if each.since <= latest])

    def _end(self, chosen: list[_Idle]) -> None:
        with self._lock:
            ours = [each for each in chosen if each in self._idle]
            self._idle = [each for each in self._idle if each not in ours]
        for each in ours:
            each.process.close()

    def _take(self, serves: Hashable, cards: Sequence[Cards]) -> _Idle | None:
        with self._lock:
            for each in self._idle:
                if each.serves == serves and not each.held_for and not any_overlap(cards, each.seen):
                    self._idle = [other for other in self._idle if other is not each]
                    return each
        return None

    def _keep(self, process: Process, serves: Hashable, seen: list[Cards], loan: "Loan") -> None:
        """When full it turns the newcomer away. A round robin comes back to the oldest first."""
        size = process.pause() if self._most_bytes else None
        if size is not None and size <= LARGEST_IDLE_BYTES:
            with self._lock:
                used = sum([each.size for each in self._idle])
                if len(self._idle) < MOST_IDLE and used + size <= self._most_bytes:
                    self._idle = [*self._idle, _Idle(process, serves, seen, size, loan)]
                    return
        process.close()


@dataclass(frozen=True, eq=False)
class Loan:
    idle: IdleProcesses

    def supply(self, serves: Hashable, cards: Sequence[Cards]) -> Supply:
        """`serves` names a bundle, its clock and the size of its log, and all who may read that log.

        `cards` are those of all the bot's tables.
        """
        return _Borrowed(self, serves, cards)

    def end(self) -> None:
        """Ends the processes that are held for it, as is due when some of its games will be played again."""
        self.idle._end([each for each in self.idle._idle if each.held_for is self])


class _Borrowed(Supply):
    _MOST_TABLES = 200

    def __init__(self, loan: Loan, serves: Hashable, cards: Sequence[Cards]) -> None:
        self._loan = loan
        self._serves = serves
        self._cards = cards
        self._seen: dict[Process, list[Cards]] = {}

    def take(self) -> Process | None:
        if not (found := self._loan.idle._take(self._serves, self._cards)):
            return None
        self._seen = {found.process: found.seen}
        return found.process

    def keep(self, process: Process) -> None:
        seen = [*self._seen.pop(process, []), *self._cards]
        if len(seen) < self._MOST_TABLES:
            self._loan.idle._keep(process, self._serves, seen, self._loan)
        else:
            process.close()
