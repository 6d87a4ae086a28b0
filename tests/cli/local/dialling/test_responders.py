import os
import sys
from contextlib import closing
from pathlib import Path

import pytest

from eights import View
from eights.arena.endpoints.connection import RequestFailed
from eights.cli.local import program
from eights.cli.local.dialling.responders import load_responder
from eights.client import MoveRequest
from tests.support.endpoints import StubEndpoint, first_moves


def request(turns):
    history = [{"type": "pass", "seat": 1}] * 100
    views = [View.of("4D 7H", "7D", history=history, game=str(game)).to_json() for game in range(turns)]
    rules = [view.pop("rules") for view in views].pop()
    about = {"id": "1", "about": {"version": 1}, "protocol": 1, "time_limit_ms": 60_000}
    return MoveRequest.from_json({**about, "rules": rules, "turns": views})


@pytest.mark.parametrize("limit", [102_400, 20_000])
def test_a_large_request_reaches_a_url_in_parts_that_it_takes(limit):
    with StubEndpoint(
        lambda e: e.reply(b"", 413) if len(e.request_seen.body) > limit else first_moves(e)
    ) as stub:
        with closing(load_responder(stub.url, None)) as responder:
            assert responder.answer(request(100)).moves == ["4D"] * 100
        taken = [turn["game"] for sent in stub.received if len(sent.body) <= limit for turn in sent.turns]
    assert taken == [str(game) for game in range(100)]
    assert max(len(sent.body) for sent in stub.received) <= 100_000


def test_the_fields_that_a_url_names_are_passed_on():
    with (
        StubEndpoint(lambda e: e.reply({"moves": ["4D"], "turn_fields": ["hand"]})) as stub,
        closing(load_responder(stub.url, None)) as responder,
    ):
        assert responder.answer(request(1)).turn_fields == ["hand"]


def test_a_python_file_has_the_real_files_and_the_present_modules_beside_it(write_bot, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (home := Path("home").resolve()).mkdir()
    (home / "model.txt").write_text("7H")
    top = "import my_helper, pathlib; open('started', 'w').close()"
    write_bot("return my_helper.pick(pathlib.Path(__file__).parent)", top=top, file="home/bot.py")
    for pick, move in (("(folder / 'model.txt').read_text()", "7H"), ("'4D'", "4D")):
        (home / "my_helper.py").write_text(f"def pick(folder): return {pick}")
        assert load_responder(home / "bot.py", None).answer(request(1)).moves == [move]
    assert "started" in os.listdir(home)  # noqa: PTH208
    del sys.modules["my_helper"]


def test_a_program_whose_first_request_timed_out_is_asked_again(write_program, monkeypatch):
    monkeypatch.setattr(program, "START_SECONDS", 0)
    monkeypatch.setattr(program, "_EXIT_SECONDS", 0.05)
    command = write_program("if json.loads(line)['time_limit_ms'] < 100: time.sleep(600)")
    with closing(load_responder(tuple(command), None)) as responder:
        with pytest.raises(RequestFailed, match="no answer"):
            responder.answer(MoveRequest.from_json(request(1).json | {"time_limit_ms": 10}))
        assert responder.answer(request(1)).moves == ["4D"]
