"""A module is compiled once, in a sealed process that runs no bot, and within limits."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import psutil
import pytest

from eights.arena.match import ask
from eights.arena.records import Cause, Clock
from eights.arena.uploads import LANGUAGES, LocalBot, SandboxUnavailable, UploadedBot
from eights.arena.uploads.common import compiled
from eights.arena.uploads.common.compiled import CompiledCode
from eights.arena.uploads.common.failures import Failed
from eights.arena.uploads.host import bot as host_bot
from eights.arena.uploads.host import errands
from eights.arena.uploads.wasm import engine
from tests.arena.uploads.wasm.programs import ANSWER, printing, program
from tests.support.strategies import POSITION, answer_of, games_of

WASM = LANGUAGES["wasm"]
STEP = "(if (i32.load (i32.const 512)) (then (call $show (i64.load (i32.const 520)))))"
SLOW_TO_COMPILE = program(STEP * 4000 + ANSWER)


@pytest.fixture
def compilings(sandbox, monkeypatch, tmp_path):
    """The sources that are compiled from now on, but for the sample."""
    done, compile_main = [], host_bot.compile_main

    def counted(spawner, language, source, checkpoint):
        done.extend([source] * (source != WASM.sample))
        return compile_main(spawner, language, source, checkpoint)

    monkeypatch.setattr(host_bot, "compile_main", counted)
    monkeypatch.setattr(sandbox, "compiled", CompiledCode(tmp_path))
    return done


def test_it_is_compiled_once_for_all_pieces_and_processes(sandbox, confined, compilings, tmp_path):
    with ThreadPoolExecutor(3) as pool:
        first, *others = pool.map(lambda _: games_of(confined(program()), deals=range(1)), range(3))
    sandbox.compiled = CompiledCode(tmp_path)  # As another process has it.
    assert [*others, games_of(confined(program()), deals=range(1))] == [first] * 3
    assert len(compilings) == 1


def test_compiling_is_not_on_the_bots_clock(confined):
    assert answer_of(confined(SLOW_TO_COMPILE), Clock(50, 0)) == "KD"


def test_code_that_was_damaged_on_disk_is_made_again(confined, compilings, tmp_path):
    answer_of(confined(program()))
    [file] = [path for path in tmp_path.iterdir() if not path.suffix]
    file.write_bytes(file.read_bytes()[:-100])
    assert (answer_of(confined(program())), len(compilings)) == ("KD", 2)


def test_without_a_folder_to_write_to_it_is_kept_in_memory(sandbox, confined, compilings, tmp_path):
    (tmp_path / "file").touch()
    sandbox.compiled = CompiledCode(tmp_path / "file/folder")
    assert ([answer_of(confined(program())) for _ in range(2)], len(compilings)) == (["KD"] * 2, 1)


def test_the_folder_keeps_to_its_size(confined, compilings, tmp_path, monkeypatch):
    def size():
        return sum(path.stat().st_size for path in tmp_path.iterdir())

    answer_of(confined(printing("0")))
    monkeypatch.setattr(compiled, "FOLDER_BYTES", most := size() * 5 // 2)
    for text in "1231":
        answer_of(confined(printing(text)))
    assert (size() <= most, len(compilings)) == (True, 5)


def test_code_from_another_compiler_is_not_used(tmp_path):
    made = [
        CompiledCode(tmp_path).runnable(program(), lambda source, name=name: name, lambda: None).files
        for name in (b"old", b"new")
    ]
    assert made == [{"bot.wasm": b"old"}, {"bot.wasm": b"new"}]


def test_compiled_code_cannot_be_uploaded(confined):
    code = engine.compile_main(program().files["bot.wasm"])
    for content in (code, b"\0asm\1\0\0\0" + code):
        assert answer_of(confined(replace(program(), files={"bot.wasm": content}))).cause is Cause.EXCEPTION


@pytest.mark.parametrize(
    ("limit", "told"), [("COMPILE_SECONDS", "s to compile"), ("COMPILED_MB", "compiles to")]
)
def test_compiling_has_limits(sandbox, monkeypatch, limit, told):
    monkeypatch.setattr(errands, limit, 0.02)
    with pytest.raises(Failed, match=told):
        errands.compile_main(sandbox, WASM, SLOW_TO_COMPILE.files["bot.wasm"], lambda: None)
    assert psutil.Process(sandbox.server_pid(WASM)).children() == []


def test_a_compiler_that_is_killed_is_no_fault_of_the_bots(sandbox, compilings):
    def kill():
        for child in psutil.Process(sandbox.server_pid(WASM)).children():
            os.kill(child.pid, signal.SIGKILL)

    answer_of(UploadedBot(sandbox, program()))
    with pytest.raises(SandboxUnavailable):
        ask(UploadedBot(sandbox, SLOW_TO_COMPILE), [POSITION], Clock(), checkpoint=kill)


def test_a_large_module_goes_to_the_quick_compiler_and_plays_alike(confined):
    large = program("nop " * engine.MOST_CODE_TO_OPTIMISE + ANSWER)
    mostly_data = program(text="x" * engine.MOST_CODE_TO_OPTIMISE)
    assert engine.compile_main(large.files["bot.wasm"]).endswith(engine.QUICK)
    assert engine.compile_main(mostly_data.files["bot.wasm"]).endswith(engine.THOROUGH)
    assert games_of(confined(large), deals=range(1)) == games_of(LocalBot(program()), deals=range(1))
