"""An uploaded strategy at the table: one sandboxed process for a rotation, replaced when it is lost."""

from eights.arena.players import Chair, Sitting
from eights.arena.records import Cause
from eights.arena.uploads.common.bundle import Bundle
from eights.arena.uploads.common.logs import LoggedBot
from eights.arena.uploads.common.requests import Turns
from eights.arena.uploads.common.wire import MAX_TURNS
from eights.arena.uploads.host.launcher import SandboxUnavailable
from eights.arena.uploads.host.process import Process, Reply
from eights.arena.uploads.host.reuse import Supply
from eights.arena.uploads.host.spawner import Spawner

_MOST_LOSSES = 3
"""How often in one ask a process that we lost is replaced, before the work is given up."""


class UploadedPlayer:
    """A new process is brought up to date by answering each game's earlier turns again.

    The games themselves go on undisturbed, so the other seats never meet a deal twice.
    """

    def __init__(
        self, spawner: Spawner, bundle: Bundle, bot: LoggedBot, sitting: Sitting, supply: Supply
    ) -> None:
        self._spawner = spawner
        self._bundle = bundle
        self._bot = bot
        self._sitting = sitting
        self._supply = supply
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
                self._drop_process()
                losses += 1
                if losses > _MOST_LOSSES:
                    raise
            chairs = [chair for chair in chairs if not chair.answered]

    def close(self) -> None:
        process = self._process
        if process and process.is_waiting:
            self._process = None
            process.leave()
            self._supply.keep(process)
        self._drop_process()

    def _drop_process(self) -> None:
        process, self._process = self._process, None
        self._caught_up = set()
        if process:
            process.close()

    def _start_process(self) -> Process:
        """One that replaces a lost one is always new."""
        kept = self._supply.take() if self._caught_up is None else None
        if kept is None:
            return Process(self._spawner, self._bundle, self._sitting, self._bot)
        kept.sit(self._sitting, self._bot)
        return kept

    def _ask(self, chairs: list[Chair]) -> bool:
        """Gets a move or a forfeit for some chairs, or a new process, and says whether all have theirs."""
        process = self._process
        if process is None:
            process = self._process = self._start_process()
        if self._caught_up is not None:
            for chair in chairs:
                if chair.lane not in self._caught_up:
                    self._caught_up.add(chair.lane)
                    if not self._catch_up(process, chair):
                        return False
        asked = chairs[:MAX_TURNS]
        turns = Turns()
        for chair in asked:
            turns.add(chair.lane, chair.seed if chair.turn == 1 else b"", chair.pack())
        reply = process.ask(turns)
        answered = len(reply.moves)
        for place in range(answered):
            asked[place].play(reply.moves[place])
        if answered:
            self._sitting.strikes.clear()
        if reply.failure:
            if process.is_reused and reply.fatal and reply.failure.cause is not Cause.TIMEOUT:
                self._drop_process()  # Earlier sittings may have used up its memory, so a new one decides.
            else:
                self._forfeit(asked if reply.garbled else [asked[answered]], reply)
        return answered == len(chairs)

    def _catch_up(self, process: Process, chair: Chair) -> bool:
        """False if the strategy failed on the way, which forfeits the chair's game."""
        turns, seed = Turns(), chair.seed
        for number, packed in enumerate(chair.earlier_turns(), 1):
            turns.add(chair.lane, seed if number == 1 else b"", packed)
            if number % MAX_TURNS == 0:
                if not self._repeat(process, chair, turns):
                    return False
                turns = Turns()
        return not turns.begins or self._repeat(process, chair, turns)

    def _repeat(self, process: Process, chair: Chair, turns: Turns) -> bool:
        reply = process.ask(turns)
        self._forfeit([chair], reply)
        return reply.failure is None

    def _forfeit(self, chairs: list[Chair], reply: Reply) -> None:
        if not (failure := reply.failure):
            return
        for chair in chairs:
            failure.forfeit(chair)
        if reply.fatal or failure.cause is Cause.TIMEOUT:
            self._sitting.strikes.add(failure.cause, failure.message)
        if reply.fatal:
            self._drop_process()
