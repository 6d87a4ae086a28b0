"""An uploaded strategy at the table: one sandboxed process for a rotation, replaced when it is lost."""

from eights.arena.chair import Chair
from eights.arena.players import Crowded, Sitting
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
        self._has_lost_one = False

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
        self._has_lost_one = True
        if process:
            process.close()

    def _start_process(self) -> Process:
        """One that replaces a lost one is always new."""
        kept = None if self._has_lost_one else self._supply.take()
        if kept is None:
            return Process(self._spawner, self._bundle, self._sitting, self._bot)
        kept.sit(self._sitting, self._bot)
        return kept

    def _ask(self, chairs: list[Chair]) -> bool:
        """Gets a move or a forfeit for some chairs, or a new process, and says whether all have theirs."""
        process = self._process
        if process is None:
            process = self._process = self._start_process()
        asked = chairs if len(chairs) <= MAX_TURNS else chairs[:MAX_TURNS]
        turns = Turns()
        for chair in asked:
            if chair.known_to is not process:
                chair.known_to = process
                if not self._catch_up(process, chair):
                    return False
            turns.add(chair)
        reply = process.ask(turns)
        answered = reply.moves.count
        for place in range(answered):
            asked[place].play(reply.moves.at(place))
        if answered:
            self._sitting.strikes.clear()
        if reply.failure:
            self._judge(process, asked if reply.garbled else [asked[answered]], reply)
        return answered == len(chairs)

    def _catch_up(self, process: Process, chair: Chair) -> bool:
        """False if the strategy failed on the way, which forfeits the chair's game."""
        if chair.turn <= 1:
            return True
        turns = Turns()
        for twin in chair.earlier_turns():
            turns.add(twin)
            if turns.count == MAX_TURNS:
                if not self._repeat(process, chair, turns):
                    return False
                turns = Turns()
        return turns.count == 0 or self._repeat(process, chair, turns)

    def _repeat(self, process: Process, chair: Chair, turns: Turns) -> bool:
        reply = process.ask(turns)
        if reply.failure:
            self._judge(process, [chair], reply)
        return reply.failure is None

    def _judge(self, process: Process, chairs: list[Chair], reply: Reply) -> None:
        """The chairs forfeit, unless other games may have brought the failure about."""
        if not (failure := reply.failure):
            return
        if failure.cause is Cause.MEMORY and self._sitting.is_crowded:
            self._drop_process()
            raise Crowded
        # Earlier sittings may have used up its memory, so a new one decides.
        if not (process.is_reused and reply.fatal and failure.cause is not Cause.TIMEOUT):
            for chair in chairs:
                failure.forfeit(chair)
            if reply.fatal or failure.cause is Cause.TIMEOUT:
                self._sitting.strikes.add(failure.cause, failure.message)
        if reply.fatal:
            self._drop_process()
