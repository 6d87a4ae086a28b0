"""The life of a sandboxed process once it is sealed: take a strategy, then answer turns until killed."""

import functools
import gc
import json
import marshal
import mmap
import os
import sys
from time import thread_time
from typing import Any

from eights.arena.records import Clock
from eights.arena.uploads import generators
from eights.arena.uploads.bundle import Bundle
from eights.arena.uploads.meter import Meter
from eights.arena.uploads.output import Output
from eights.arena.uploads.patches import apply
from eights.arena.uploads.runtime import Runtime
from eights.arena.uploads.wire import DONE, LENGTH_BYTES, READY, Board, Turn
from eights.engine.rules import Rules
from eights.engine.rulesets import RULESETS
from eights.engine.tables import tables_for
from eights.engine.view import View

CHANNEL = 3
_RESERVE_BYTES = 4 * 1024 * 1024
_LEAST_COLLECTION_GAP = 0.02
_WORK_PER_COLLECTION = 30


def prepare() -> None:
    """Does in the fork server what its children would each have to do."""
    apply(generators.patches())
    for ruleset in RULESETS.values():
        rules = _rules_of(json.dumps(ruleset.rules.to_json()))
        rules.points_of("8S")
        tables_for(rules)


@functools.cache
def _rules_of(text: str) -> Rules:
    return Rules.from_json(json.loads(text))


def serve(board: Board) -> None:
    with open(CHANNEL, "rb", buffering=64 * 1024, closefd=False) as channel:

        def receive() -> Any:
            size = int.from_bytes(channel.read(LENGTH_BYTES))
            return marshal.loads(channel.read(size)) if size else None

        files, main_name, rules, clock = receive()
        table = _Table(Bundle(files, main_name), _rules_of(rules), Clock(*clock), board)
        os.write(CHANNEL, READY)
        while turns := receive():
            table.answer(turns)
            os.write(CHANNEL, DONE)


class _Table:
    def __init__(self, bundle: Bundle, rules: Rules, clock: Clock, board: Board) -> None:
        self._board = board
        self._rules = rules
        self._meter = Meter(clock, board)
        self._runtime = Runtime(bundle, setting_up=self._meter.setting_up)
        self._first_load = True
        self._collect_at = thread_time() + _LEAST_COLLECTION_GAP
        # Given back when memory runs out, to leave enough for saying so.
        self._reserve = mmap.mmap(-1, _RESERVE_BYTES, flags=mmap.MAP_PRIVATE)
        apply(self._runtime.patches)
        self._runtime.show_sources()
        sys.stdout = sys.stderr = Output(board.post_log)
        self._meter.install()

    def answer(self, turns: list[Turn]) -> None:
        """Posts a move for each turn, up to the first mishap."""
        answers, meter, move = self._board.answers, self._meter, self._runtime.move
        start, stop, unpack, rules = meter.start, meter.stop_move, View.unpack, self._rules
        slot, loading = 0, False
        try:
            for index, (slot, seed, packed) in enumerate(turns):
                if seed is not None:
                    loading = True
                    self._begin(slot, seed)
                    loading = False
                start(slot)
                chosen = move(slot, unpack(packed, rules))
                stop()
                answers[index] = chosen
        except BaseException as error:
            meter.running = False
            if isinstance(error, MemoryError):
                self._reserve.close()
            sys.stdout = sys.stderr = Output(self._board.post_log)
            self._board.post_mishap(self._runtime.mishap(slot, error, loading=loading))

    def _begin(self, slot: int, seed: bytes) -> None:
        self._collect_garbage()
        self._meter.fill_bank(slot)
        self._meter.start(slot)
        if self._first_load:
            self._first_load = False
            with self._meter.setting_up():
                self._runtime.begin(slot, seed)
        else:
            self._runtime.begin(slot, seed)
        self._meter.stop_load()
        self._board.post_load(self._runtime.quickest_load)

    def _collect_garbage(self) -> None:
        """A game's globals form a cycle, and Python, blind to the size of arrays, lets those pile up."""
        before = thread_time()
        if before > self._collect_at:
            gc.collect()
            after = thread_time()
            self._collect_at = after + max(_LEAST_COLLECTION_GAP, (after - before) * _WORK_PER_COLLECTION)
