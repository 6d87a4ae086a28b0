"""Runs the command in this process, in an empty folder, with a saved login of its own."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from eights.cli.main import main
from tests.support.commands import CLIENT_VARIABLES


@dataclass(frozen=True)
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in (*CLIENT_VARIABLES, "FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("EIGHTS_LOGIN_FILE", str(tmp_path / "config/login.json"))
    return tmp_path


@pytest.fixture
def eights(capsys):
    """`eights("play greedy", "--seed", "a b")` splits its first argument, and expects exit code `code`."""

    def run(words, *more, code=0):
        capsys.readouterr()
        result = Run(main([*words.split(), *map(str, more)]), *capsys.readouterr())
        assert result.code == code, result
        return result

    return run


@pytest.fixture
def write_bot():
    """Write a strategy whose `play` runs the given lines, and then makes its first legal move."""

    def write(*lines, file="bot.py", top=""):
        body = "".join(f"    {line}\n" for line in (*lines, "return view.legal_moves[0]"))
        Path(file).write_text(f"{top}\ndef play(view):\n{body}", encoding="utf-8")

    return write


@pytest.fixture
def log_in(eights, server):
    """Log in as the given client's user, or as a new player."""

    def as_user(user=None):
        user = user or server.player()
        eights("login", server.url, "--token", user.token)
        return user

    return as_user


@pytest.fixture
def write_program():
    """Write a program that runs the given lines for each request, and then `answer`s. Gives its command."""

    def write(*lines, file="program.py", answer="print(json.dumps({'moves': moves}), flush=True)"):
        first = "moves = [turn['legal_moves'][0] for turn in json.loads(line)['turns']]"
        body = "".join(f"    {line}\n" for line in (first, *lines, answer))
        Path(file).write_text(f"import json, os, sys, time\nfor n, line in enumerate(sys.stdin):\n{body}")
        return [sys.executable, "-ES", file]

    return write
