import shlex
import shutil
import sys
from pathlib import Path

import psutil
import pytest

from eights.cli.local import program
from tests.support.commands import rows_by_bot
from tests.support.endpoints import StubEndpoint
from tests.support.waiting import wait_until

PATIENT = "--time-bank-ms 30000"


def test_a_program_is_admitted_and_its_standard_error_is_shown(eights, write_program):
    run = eights("check --move-time-ms 9000 --", *write_program("print('hm \\x1b[2J', file=sys.stderr)"))
    assert "program.py is ready" in run.out
    assert "hm \\x1b[2J" in run.err


def test_a_program_plays_as_the_same_strategy_behind_a_url_does(eights, write_program):
    with StubEndpoint() as stub:
        command = f"play greedy --games 20 --seed 1 --json {PATIENT}"
        name = f"127.0.0.1:{stub.port}"
        called = eights(command, stub.url).json
    assert eights(command, "--", *write_program(file=f"{name}.py")).json == called


def test_two_programs_meet(eights, write_program):
    old, new = (shlex.join(write_program(file=file)) for file in ("old.py", "new one.py"))
    run = eights(f"play --games 4 --json {PATIENT}", "--program", old, "--program", new)
    assert rows_by_bot(run).keys() == {"old", "new one"}


def test_two_dashes_before_bots_only_end_the_options(eights, write_bot):
    write_bot(file="-mine.py")
    Path("-mine.py").chmod(0o755)
    assert rows_by_bot(eights("play --games 2 --in-process --json -- ./-mine.py random")).keys() == {
        "-mine",
        "random",
    }
    assert rows_by_bot(eights("play --games 2 --json -- greedy random")).keys() == {"greedy", "random"}


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["print('my hand:', 7)"], "Print debug text to standard error"),
        (["print(line)"], "Print debug text to standard error"),
        (["while True: print('x' * 99, end='')"], "Print debug text to standard error"),
        (["print(json.dumps({'moves': moves}, indent=1))"], "not one line of JSON"),
        (["print({'moves': moves})"], "not one line of JSON"),
        (["moves += moves"], "one move for each turn"),
        (["1 / 0"], "ZeroDivisionError"),
        (["os.abort()"], "killed by signal 6"),
        (["if n: break"], "must go on reading"),
    ],
    ids=str,
)
def test_a_mistake_gets_a_message_that_says_so(eights, write_program, lines, words):
    assert words in eights("check --move-time-ms 9000 --", *write_program(*lines), code=1).out


@pytest.mark.parametrize(
    "answer",
    ["print(json.dumps({'moves': moves}))", "print(json.dumps({'moves': moves}), end='', flush=True)"],
    ids=["no flush", "no newline"],
)
def test_a_program_that_holds_its_answer_back_is_told_to_flush(eights, write_program, monkeypatch, answer):
    monkeypatch.setattr(program, "START_SECONDS", 0)
    monkeypatch.setattr(program, "_EXIT_SECONDS", 60)
    command = write_program("open('asked', 'a').write('x')", answer=answer)
    run = eights("play --games 100 --time-bank-ms 0 --move-time-ms 10 --", *command, code=1)
    assert "forgot to flush standard output" in run.err
    assert Path("asked").read_text() == "x"


def test_blank_lines_and_windows_line_ends_do_no_harm(eights, write_program):
    answer = "print('\\r\\n' + json.dumps({'moves': moves}), end='\\r\\n', flush=True)"
    eights("check --move-time-ms 9000 --", *write_program(answer=answer))


def test_a_program_that_crashes_is_started_again_and_loses_only_that_requests_games(eights, write_program):
    command = write_program("if n == 3 and not os.path.exists('once'): open('once', 'w'); sys.exit(3)")
    run = eights(f"play --games 8 --batch-size 1 --json {PATIENT} --", *command, code=1)
    assert rows_by_bot(run)["program"]["fault_count"] == 1
    assert "exited with code 3" in run.json["first_faults"][0]["message"]


def test_a_program_that_hangs_is_ended_with_whatever_it_started(eights, monkeypatch):
    monkeypatch.setattr(program, "START_SECONDS", 0)
    monkeypatch.setattr(program, "_EXIT_SECONDS", 0.1)
    send = program._Process.send

    def send_once_it_runs(process, request):
        wait_until(lambda: Path("pid").exists() and Path("pid").read_text())
        send(process, request)

    monkeypatch.setattr(program._Process, "send", send_once_it_runs)
    script = f"{shlex.quote(sys.executable)} -S -c 'import time; time.sleep(600)' & echo $! > pid; wait"
    assert "gave no answer" in eights("check --move-time-ms 1 -- sh -c", script, code=1).out

    def is_gone():
        try:
            return psutil.Process(int(Path("pid").read_text())).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(is_gone)


@pytest.mark.skipif(not shutil.which("node"), reason="node is not installed")
def test_the_guides_program_is_admitted(eights):
    guide = (Path(__file__).parents[3] / "docs/programs.md").read_text()
    Path("program.js").write_text(guide.partition("```js\n")[2].partition("```")[0])
    eights("check --move-time-ms 9000 -- node program.js")
