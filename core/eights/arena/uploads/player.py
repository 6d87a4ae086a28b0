"""An uploaded strategy at the table: one sandboxed process for a rotation, replaced when it is lost."""

from collections.abc import Iterator
from itertools import islice

from mypy_extensions import mypyc_attr

from eights.arena.players import Chair, Sitting
from eights.arena.records import Cause
from eights.arena.uploads.bundle import Bundle
from eights.arena.uploads.launcher import SandboxUnavailable
from eights.arena.uploads.mishaps import Mishap
from eights.arena.uploads.output import Strategy
from eights.arena.uploads.process import Process
from eights.arena.uploads.sandbox import Sandbox
from eights.arena.uploads.wire import MAX_TURNS, Turn

_LOSSES_BORNE = 3
"""How often in one ask a process that we lost is replaced, before the work is given up."""


@mypyc_attr(native_class=False)
class UploadedBot(Strategy):
    def __init__(self, sandbox: Sandbox, bundle: Bundle) -> None:
        super().__init__()
        self.sandbox = sandbox
        self.bundle = bundle

    def sit(self, sitting: Sitting) -> "UploadedPlayer":
        return UploadedPlayer(self, sitting)


class UploadedPlayer:
    """A new process is brought up to date by answering each game's earlier turns again.

    The games themselves go on undisturbed, so the other seats never meet a deal twice.
    """

    def __init__(self, bot: UploadedBot, sitting: Sitting) -> None:
        self._bot = bot
        self._sitting = sitting
        self._process: Process | None = None
        self._caught_up: set[int] | None = None
        """Once a process has been lost, the slots whose games the present one knows."""

    def choose(self, chairs: list[Chair]) -> None:
        losses = 0
        while chairs and not self._sitting.strikes.out:
            try:
                if self._settle(chairs):
                    return
            except SandboxUnavailable:
                self.close()
                losses += 1
                if losses > _LOSSES_BORNE:
                    raise
            chairs = [chair for chair in chairs if not chair.settled]

    def close(self) -> None:
        process, self._process = self._process, None
        self._caught_up = set()
        if process:
            process.close()

    def _settle(self, chairs: list[Chair]) -> bool:
        """Settles at least one chair, and says whether that was all of them."""
        if self._process is None:
            self._process = Process(self._bot.sandbox, self._bot.bundle, self._sitting, self._bot)
        if self._caught_up is not None:
            for chair in chairs:
                if chair.slot not in self._caught_up:
                    self._caught_up.add(chair.slot)
                    if not self._catch_up(self._process, chair):
                        return False
        asked = chairs[:MAX_TURNS]
        reply = self._process.ask(
            [(chair.slot, chair.seed if chair.turn == 1 else None, chair.pack()) for chair in asked]
        )
        for place, move in enumerate(reply.moves):
            asked[place].play(move)
        answered = len(reply.moves)
        if answered:
            self._sitting.strikes.clear()
        if reply.mishap:
            self._forfeit(asked if reply.garbled else [asked[answered]], reply.mishap, fatal=reply.fatal)
        return answered == len(chairs)

    def _catch_up(self, process: Process, chair: Chair) -> bool:
        """False if the strategy failed on the way, which forfeits the chair's game."""
        earlier = _earlier_turns(chair)
        while turns := list(islice(earlier, MAX_TURNS)):
            reply = process.ask(turns)
            if reply.mishap:
                self._forfeit([chair], reply.mishap, fatal=reply.fatal)
                return False
        return True

    def _forfeit(self, chairs: list[Chair], mishap: Mishap, *, fatal: bool) -> None:
        for chair in chairs:
            mishap.settle(chair)
        if fatal or mishap.cause is Cause.TIMEOUT:
            self._sitting.strikes.add(mishap.cause, mishap.message)
        if fatal:
            self.close()


def _earlier_turns(chair: Chair) -> Iterator[Turn]:
    for number, packed in enumerate(chair.earlier_turns()):
        yield chair.slot, None if number else chair.seed, packed
