"""Runs a compiled program once for each turn: in a sandbox, or on its author's machine."""

import ctypes
from ctypes import addressof, c_uint64, c_void_p

from eights.arena.contract import read_line, write_request
from eights.arena.records import Cause
from eights.arena.uploads.common.bundle import Bundle
from eights.arena.uploads.common.failures import Failed
from eights.arena.uploads.common.limits import INSTANCE_MB, MEGABYTE
from eights.arena.uploads.guest.json_runtime import LONGEST_TEXT, Surroundings, TurnText
from eights.arena.uploads.wasm import wasi
from eights.arena.uploads.wasm.engine import load
from eights.arena.uploads.wasm.errors import explain
from eights.arena.uploads.wasm.linking import Running
from eights.arena.uploads.wasm.native import Export, c, new_instance, take_message, view_of

_FUEL = 2**62
"""Only counted: the clock that ends a turn is the same as for any other language."""
_MOST_TABLE_ELEMENTS, _MOST_TABLES = 500_000, 4


class Runtime:
    """A `JsonRuntime`. The bundle's main file is what `compile_main` made, and is trusted to be that."""

    quickest_load = 0.0

    def __init__(self, bundle: Bundle, surroundings: Surroundings) -> None:
        engine, self._program = load(bundle.files[bundle.language.main_file])
        self._engine_address = ctypes.cast(engine.ptr(), c_void_p).value
        self._program_address = ctypes.cast(self._program.ptr(), c_void_p).value
        self._surroundings = surroundings
        self._games: dict[int, tuple[bytes, int]] = {}
        """Each lane's seed, and how many turns it has had."""
        self._instance, self._trap, self._fuel_left = new_instance(), c_void_p(), c_uint64()
        self._start, self._memory = Export(b"_start"), Export(b"memory")
        self._context = 0

    def begin(self, lane: int, seed: bytes) -> None:
        self._games[lane] = seed, 0

    def end(self, lane: int) -> None:
        self._games.pop(lane, None)

    def move(self, lane: int, rules: str, turn: TurnText) -> str:
        seed, turns = self._games[lane]
        self._games[lane] = seed, turns + 1
        request = write_request(self._surroundings.move_time_ms, rules, [turn.whole()]) + b"\n"
        world = Running.turn = wasi.Turn(
            request, b"%b %d" % (seed, turns), self._surroundings, self._work_done
        )
        store = c.store_new(self._engine_address, None, None)
        try:
            c.store_limiter(store, INSTANCE_MB * MEGABYTE, _MOST_TABLE_ELEMENTS, 1, _MOST_TABLES, 1)
            self._context = c.store_context(store)
            self._run(world)
        finally:
            c.store_delete(store)
        return _answer_in(bytes(world.output))

    def _run(self, world: wasi.Turn) -> None:
        context, instance, trap = self._context, addressof(self._instance), addressof(self._trap)
        c.context_set_fuel(context, _FUEL)
        self._trap.value = None
        error = c.instance_pre_instantiate(self._program_address, context, instance, trap)
        if not error and not self._trap:
            self._memory.find(context, instance)
            self._start.find(context, instance)
            world.memory = self._view_of_memory
            # Filling the memory uses fuel on some machines, and not on others.
            c.context_set_fuel(context, _FUEL)
            error = c.func_call(context, self._start.address, None, 0, None, 0, trap)
        if error and isinstance(world.stop, wasi.Finished):
            c.error_delete(error)
            error = None
        crash = take_message(error, self._trap.value) if error or self._trap else None
        if isinstance(world.stop, wasi.Finished):
            crash = None
        elif world.stop:
            raise world.stop
        if crash or world.status or not world.output.strip():
            raise explain(crash, world.status, world.printed, len(world.memory()), self._surroundings.log)

    def _view_of_memory(self) -> memoryview:
        memory = self._memory.address
        return view_of(c.memory_data(self._context, memory), c.memory_data_size(self._context, memory))

    def _work_done(self) -> int:
        c.context_get_fuel(self._context, addressof(self._fuel_left))
        return _FUEL - self._fuel_left.value


def _answer_in(output: bytes) -> str:
    """Blank lines are passed over. Any other line must be the one answer."""
    answers = []
    for line in filter(bytes.strip, output.splitlines()):
        try:
            answers += read_line(line, 1).moves
        except ValueError as error:
            raise Failed(Cause.BAD_REPLY, str(error), line[:LONGEST_TEXT].decode(errors="replace")) from None
    if len(answers) != 1:
        raise Failed(Cause.BAD_REPLY, f"It answered one request {len(answers)} times.")
    if not isinstance(answers[0], str):
        raise Failed(Cause.EXCEPTION, answers[0]["error"])
    return answers[0]
