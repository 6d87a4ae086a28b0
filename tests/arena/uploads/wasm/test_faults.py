"""A program that misbehaves, or can't be run at all, forfeits for the right cause."""

import random
from dataclasses import replace

import psutil
import pytest

from eights.arena.records import Cause, Fault
from eights.arena.uploads import LANGUAGES, ON_LOADING
from tests.arena.uploads.wasm.programs import ANSWER, module, printing, program
from tests.support.strategies import TIGHT, answer_of, faults_in, games_of

PANIC = "thread 'main' panicked at bot.rs:12:5:\nindex out of bounds"
START = '(func (export "_start"))'
MEMORY = '(memory (export "memory") 1)'
FLOOD = "(loop $on (call $write (i32.const {}) (i32.const 4096) (i32.const 9999)) (br $on))"
GROW = "(loop $on (br_if $on (i32.ne (memory.grow (i32.const 100)) (i32.const -1)))) unreachable"


@pytest.mark.parametrize(
    ("bundle", "cause", "told"),
    [
        (printing('{"moves": ["AS"]}'), Cause.ILLEGAL_MOVE, "'AS' is not a legal move"),
        (printing('{"moves": [7]}'), Cause.ILLEGAL_MOVE, "'7' is not a move"),
        (printing('{"moves": []}'), Cause.BAD_REPLY, "one move for each turn"),
        (printing("thinking...\n", ANSWER), Cause.BAD_REPLY, "Print debug text to standard error"),
        (printing('{"moves": ["7H"]}\n' * 2), Cause.BAD_REPLY, "2 times"),
        (printing("oh", to=2), Cause.BAD_REPLY, "without an answer on standard output. It printed:\noh"),
        (program(FLOOD.format(1)), Cause.BAD_REPLY, "more than 256 KB"),
        (program("(call $exit (i32.const 3))"), Cause.EXCEPTION, "exited with status 3"),
        (
            program("(drop (i32.load (i32.const -4)))"),
            Cause.EXCEPTION,
            "out of bounds memory access (in main)",
        ),
        (program("(drop (i32.div_u (i32.const 1) (i32.const 0)))"), Cause.EXCEPTION, "divide by zero"),
        (program("(call $main)"), Cause.EXCEPTION, "call stack exhausted"),
        (printing(f"chatter\n{PANIC}", "unreachable", to=2), Cause.EXCEPTION, f"It printed:\n{PANIC}"),
        (
            module(f"(module {MEMORY} {START} (func $early unreachable) (start $early))"),
            Cause.EXCEPTION,
            "unreachable",
        ),
        (program(GROW), Cause.MEMORY, "384 MB"),
        (module(f'(module (memory (export "memory") 9000) {START})'), Cause.MEMORY, "384 MB"),
        (module(f"(module {MEMORY} {START} (table 900000 funcref))"), Cause.EXCEPTION, "table"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_mistake_has_the_same_cause_in_a_sandbox_and_out(anywhere, bundle, cause, told):
    fault = answer_of(anywhere(bundle))
    assert (fault.cause, told in fault.message) == (cause, True), fault.message


@pytest.mark.parametrize("body", ["(loop $on (br $on))", FLOOD.format(2)], ids=["loop", "flood"])
def test_an_endless_loop_is_stopped_and_leaves_no_process(confined, sandbox, body):
    bot = confined(program(body))
    assert answer_of(bot, TIGHT).cause is Cause.TIMEOUT
    assert len(bot.log) < bot.log_bytes + 100
    assert psutil.Process(sandbox.server_pid(LANGUAGES["wasm"])).children() == []


def test_a_trap_forfeits_that_game_alone(confined):
    unlucky = """(drop (call $random_get (i32.const 512) (i32.const 1)))
        (if (i32.lt_u (i32.load (i32.const 512)) (i32.const 4)) (then unreachable))"""
    games, sound = (games_of(confined(program(body + ANSWER)), deals=range(6)) for body in (unlucky, ""))
    assert 0 < len(faults_in(games)) < len(games)
    assert [game == twin for game, twin in zip(games, sound, strict=True)] == [
        not game.faults for game in games
    ]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (MEMORY, "exports no function _start"),
        (START, "exports no memory"),
        (f'(import "gojs" "debug" (func)) {MEMORY} {START}', "gojs::debug"),
        (f'(import "wasi_snapshot_preview1" "fd_write" (func)) {MEMORY} {START}', "fd_write"),
        (f'(import "wasi_snapshot_preview1" "odd" (func (result externref))) {MEMORY} {START}', "odd"),
        (f'(memory (export "memory") 1 1 shared) {START}', "threads"),
        (f"{MEMORY} (memory 1) {START}", "multiple memories"),
    ],
)
def test_a_module_that_is_no_wasi_command_is_told_so(anywhere, text, told):
    fault = answer_of(anywhere(module(f"(module {text})")))
    assert (fault.message.startswith(ON_LOADING), told in fault.message) == (True, True), fault.message


def test_a_damaged_module_is_a_fault_of_its_own(confined):
    whole, dice = program(), random.Random(8)
    content = whole.files["bot.wasm"]
    cut = answer_of(confined(replace(whole, files={"bot.wasm": content[:-40]})))
    assert "It is damaged" in cut.message
    for _ in range(12):
        place = dice.randrange(8, 400)
        damaged = content[:place] + dice.randbytes(8) + content[place + 8 :]
        assert isinstance(answer_of(confined(replace(whole, files={"bot.wasm": damaged})), TIGHT), Fault)
