"""The life of a sandboxed process once it is sealed: take a strategy, then answer turns until killed."""

import functools
import gc
import json
import marshal
import mmap
import os
from time import thread_time

from eights.arena.records import Clock
from eights.arena.uploads.common.bundle import Bundle
from eights.arena.uploads.common.languages import Language
from eights.arena.uploads.common.requests import TurnReader
from eights.arena.uploads.common.wire import DONE, LENGTH_BYTES, READY, SIT, Board
from eights.arena.uploads.guest.interpreter import Interpreter, InterpreterModule
from eights.arena.uploads.guest.meter import Meter
from eights.engine.rules import Rules
from eights.engine.rulesets import RULESETS
from eights.engine.tables import tables_for

CHANNEL = 3
_RESERVE_BYTES = 4 * 1024 * 1024
_LEAST_COLLECTION_GAP = 0.02
_WORK_PER_COLLECTION = 30


def prepare() -> None:
    """Does in the fork server what its children would each have to do."""
    for ruleset in RULESETS.values():
        rules = _rules_of(json.dumps(ruleset.rules.to_json()))
        rules.points_of("8S")
        tables_for(rules)


@functools.cache
def _rules_of(text: str) -> Rules:
    return Rules.from_json(json.loads(text))


def serve(language: Language, module: InterpreterModule, board: Board) -> None:
    with open(CHANNEL, "rb", buffering=64 * 1024, closefd=False) as channel:

        def receive() -> bytes:
            return channel.read(int.from_bytes(channel.read(LENGTH_BYTES)))

        files, main_name, rules, clock = marshal.loads(receive())
        meter = Meter(Clock(*clock), board)
        interpreter = module.start(
            Bundle(files, main_name, language), _rules_of(rules), meter, board.post_log
        )
        games = _TimedGames(interpreter, meter, board)
        os.write(CHANNEL, READY)
        while request := receive():
            if request.startswith(SIT):
                games.sit_again(_rules_of(request[1:].decode()))
            else:
                games.answer(TurnReader(request))
                os.write(CHANNEL, DONE)


class _TimedGames:
    def __init__(self, interpreter: Interpreter, meter: Meter, board: Board) -> None:
        self._board = board
        self._meter = meter
        self._interpreter = interpreter
        self._first_load = True
        self._collect_at = thread_time() + _LEAST_COLLECTION_GAP
        # Given back when memory runs out, to leave enough for saying so.
        self._reserve = mmap.mmap(-1, _RESERVE_BYTES, flags=mmap.MAP_PRIVATE)

    def sit_again(self, rules: Rules) -> None:
        self._interpreter.use_rules(rules)
        self._meter.sit_again()
        self._first_load = True

    def answer(self, turns: TurnReader) -> None:
        """Posts a move for each turn, up to the first failure."""
        answers, meter, interpreter = self._board.answers, self._meter, self._interpreter
        index, loading = 0, False
        try:
            while turns.advance():
                if len(turns.seed) > 0:
                    loading = True
                    self._begin(turns.lane, turns.seed)
                    loading = False
                meter.start(turns.lane)
                chosen = interpreter.move(turns.lane, turns.packed_view)
                meter.stop_move()
                answers[index] = chosen
                index += 1
        except BaseException as error:
            meter.stop_failed(loading=loading)
            if isinstance(error, MemoryError):
                self._reserve.close()
            self._board.post_failure(self._interpreter.failure(turns.lane, error, loading=loading))
        meter.post_thinking()

    def _begin(self, lane: int, seed: bytes) -> None:
        self._collect_garbage()
        self._meter.fill_bank(lane)
        self._meter.start(lane)
        if self._first_load:
            self._first_load = False
            with self._meter.setting_up():
                self._interpreter.begin(lane, seed)
        elif not self._begins_within_memory(lane, seed):
            # Finished games may have piled up faster than they were collected.
            self._meter.stop_failed(loading=True)
            gc.collect()
            self._meter.start(lane)
            self._interpreter.begin(lane, seed)
        self._meter.stop_load()
        self._board.post_load(self._interpreter.quickest_load)

    def _begins_within_memory(self, lane: int, seed: bytes) -> bool:
        try:
            self._interpreter.begin(lane, seed)
        except MemoryError:
            return False
        return True

    def _collect_garbage(self) -> None:
        """A game's globals form a cycle, and Python, blind to the size of arrays, lets those pile up."""
        before = thread_time()
        if before > self._collect_at:
            gc.collect()
            after = thread_time()
            self._collect_at = after + max(_LEAST_COLLECTION_GAP, (after - before) * _WORK_PER_COLLECTION)
