"""An uploaded strategy at the table: one sandboxed process for a rotation, replaced when it is lost."""

from collections.abc import Iterator
from itertools import islice

from eights.arena.players import Chair, Sitting
from eights.arena.records import Cause
from eights.arena.uploads.common.bundle import Bundle
from eights.arena.uploads.common.failures import Failure
from eights.arena.uploads.common.logs import LoggedBot
from eights.arena.uploads.common.wire import MAX_TURNS, Turn
from eights.arena.uploads.host.launcher import SandboxUnavailable
from eights.arena.uploads.host.process import Process
from eights.arena.uploads.host.spawner import Spawner

_MOST_LOSSES = 3
"""How often in one ask a process that we lost is replaced, before the work is given up."""


class UploadedPlayer:
    """A new process is brought up to date by answering each game's earlier turns again.

    The games themselves go on undisturbed, so the other seats never meet a deal twice.
    """

    def __init__(self, spawner: Spawner, bundle: Bundle, bot: LoggedBot, sitting: Sitting) -> None:
        self._spawner = spawner
        self._bundle = bundle
        self._bot = bot
        self._sitting = sitting
        self._process: Process | None = None
        self._caught_up: set[int] | None = None
        """Once a process has been lost, the lanes whose games the present one knows."""

    def choose(self, chairs: list[Chair]) -> None:
        losses = 0
        while chairs and not self._sitting.strikes.out:
            try:
                if self._ask(chairs):
                    return
            except SandboxUnavailable:
                self.close()
                losses += 1
                if losses > _MOST_LOSSES:
                    raise
            chairs = [chair for chair in chairs if not chair.answered]

    def close(self) -> None:
        process, self._process = self._process, None
        self._caught_up = set()
        if process:
            process.close()

    def _ask(self, chairs: list[Chair]) -> bool:
        """Gets a move or a forfeit for at least one chair, and says whether that was all of them."""
        if self._process is None:
            self._process = Process(self._spawner, self._bundle, self._sitting, self._bot)
        if self._caught_up is not None:
            for chair in chairs:
                if chair.lane not in self._caught_up:
                    self._caught_up.add(chair.lane)
                    if not self._catch_up(self._process, chair):
                        return False
        asked = chairs[:MAX_TURNS]
        reply = self._process.ask(
            [(chair.lane, chair.seed if chair.turn == 1 else None, chair.pack()) for chair in asked]
        )
        for place, move in enumerate(reply.moves):
            asked[place].play(move)
        answered = len(reply.moves)
        if answered:
            self._sitting.strikes.clear()
        if reply.failure:
            self._forfeit(asked if reply.garbled else [asked[answered]], reply.failure, fatal=reply.fatal)
        return answered == len(chairs)

    def _catch_up(self, process: Process, chair: Chair) -> bool:
        """False if the strategy failed on the way, which forfeits the chair's game."""
        earlier = _earlier_turns(chair)
        while turns := list(islice(earlier, MAX_TURNS)):
            reply = process.ask(turns)
            if reply.failure:
                self._forfeit([chair], reply.failure, fatal=reply.fatal)
                return False
        return True

    def _forfeit(self, chairs: list[Chair], failure: Failure, *, fatal: bool) -> None:
        for chair in chairs:
            failure.forfeit(chair)
        if fatal or failure.cause is Cause.TIMEOUT:
            self._sitting.strikes.add(failure.cause, failure.message)
        if fatal:
            self.close()


def _earlier_turns(chair: Chair) -> Iterator[Turn]:
    for number, packed in enumerate(chair.earlier_turns()):
        yield chair.lane, None if number else chair.seed, packed
