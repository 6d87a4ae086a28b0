"""What holds for every command."""

import shlex
import subprocess
import sys
from importlib import metadata
from itertools import takewhile
from pathlib import Path

import click
import pytest

from eights.cli import main
from tests.support.servers import free_port

NAMES = main.eights.list_commands(None)
DOCS = (Path(__file__).parents[2] / "docs/cli.md").read_text()


@pytest.mark.parametrize("name", NAMES)
def test_every_command_has_examples_that_use_its_real_options_and_a_place_in_the_docs(eights, name):
    help_text = eights(f"{name} --help").out.replace("\\\n", "")
    examples = [line for line in help_text.splitlines() if line.startswith(f"    eights {name}")]
    assert examples
    command = main.eights.get_command(None, name)
    for words in map(shlex.split, examples):
        meant = command.commands[words[2]] if isinstance(command, click.Group) else command
        flags = {flag for parameter in meant.params for flag in parameter.opts}
        own = takewhile(lambda word: word != "--", words)
        assert {word for word in own if word.startswith("-")} <= flags
    assert f"`eights {name}" in DOCS


@pytest.mark.parametrize(
    ("typed", "code", "words"),
    [
        ("ply", 2, "Did you mean 'play'?"),
        ("help", 2, "eights --help"),
        ("play", 2, "bot.py is not a file"),
        ("play greedy --rules pesten", 2, "--ruleset pesten"),
        ("login eights_0123abcd", 1, "looks like https://"),
        ("disqualify cup copycat", 2, "--reason"),
        ("play gredy", 2, "Did you mean greedy?"),
        ("play greedy --games 0", 2, "--games"),
        ("play greedy --ruleset pestn", 2, "pesten"),
        ('play greedy --rules {"hand":7}', 2, "hand: unknown option"),
        ('play greedy --rules {"hand_size":9} --table-size 8', 2, "hand_size"),
        ("play greedy --rules {hand_size:7}", 2, "not JSON"),
        ("play greedy --rules [1]", 2, "JSON object"),
        ("play greedy --rules missing.json", 2, "No such file"),
        ("play greedy --margin 0.1", 2, "--margin: It goes with the format duel"),
        ("play greedy random counter --format duel", 2, "two entrants, not 3"),
        ("play greedy --format duel --table-size 3", 2, "two seats"),
        ("play greedy --format duel --baseline random", 2, "no baselines"),
        ("play greedy --export missing/games.jsonl", 1, "no folder missing"),
        ("play greedy random counter --show", 2, "one game"),
        ("play ftp://bots/", 2, "must start with http"),
        ("play .", 1, "has no bot.py"),
        ("check -- no-such-program", 2, "no-such-program can't be run"),
        ("check bot.py -- sh", 2, "one bot"),
        ("check --program '", 2, "closing quotation"),
        ("check", 2, "bot.py is not a file"),
        ("serve-bot missing.py", 2, "does not exist"),
        ("serve-bot . --secret hunter2", 2, "24 to 64 random bytes"),
        ("new /dev/null/bot.py", 1, "/dev/null"),
        ("login eights.example.org --token t", 1, "looks like https://"),
        ("submit missing.py", 2, "missing.py is not a file"),
        ("submit . --batch-size 3", 2, "for a URL"),
        ("schedule a b --top 8", 2, "--top goes with --from"),
        ("schedule a b --ladder --ends-at +1h --deadline +2h", 2, "--deadline means --ends-at"),
        ("change cup", 2, "Give a setting"),
        ("play greedy --ladder", 2, "No such option"),
        ("play greedy random counter --format knockout --show", 2, "one game"),
        ("schedule", 2, "Name the entrants"),
        ("schedule a b --starts-at friday", 2, "Write a time as"),
        ("schedule a b --starts-at 2031-05-30", 2, "time of day"),
        ("roster import missing.csv", 2, "missing.csv"),
    ],
)
def test_a_mistake_gets_a_message_and_an_exit_code(eights, monkeypatch, typed, code, words):
    monkeypatch.setenv("EIGHTS_URL", f"http://127.0.0.1:{free_port()}")
    run = eights(typed, code=code)
    assert words in run.err
    assert run.out == ""


def test_the_version_is_shown_whether_or_not_the_package_is_installed(eights, monkeypatch):
    monkeypatch.setattr(metadata, "version", {"eights-arena": "1.2.3"}.get)
    assert eights("--version").out == "eights 1.2.3\n"
    monkeypatch.setattr(metadata, "version", lambda name: metadata.distribution("not-installed"))
    assert "without being installed" in eights("--version").out


def test_a_server_that_does_not_answer_has_its_own_exit_code(eights):
    url = f"http://127.0.0.1:{free_port()}"
    assert f"{url} did not answer: connection refused" in eights("bots --url", url, code=3).err


def test_a_command_that_only_talks_to_a_server_does_not_load_numpy():
    names = [
        name
        for name in NAMES
        if name not in ("check", "play", "serve-bot", "faults", "debug", "verify", "connect")
    ]
    script = (
        "import sys; from eights.cli.main import eights;"
        f"[eights.get_command(None, name) for name in {names}];"
        "sys.exit('numpy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, timeout=120)
