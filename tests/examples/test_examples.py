"""Every example is admitted by a real server, and plays there without a fault."""

import shutil
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from eights.arena.endpoints import new_secret
from eights.client import Client
from tests.support.commands import listening

EXAMPLES = Path(__file__).parents[2] / "examples"
NAMES = sorted(path.name for path in EXAMPLES.iterdir() if path.name[0] not in "._" and path.suffix != ".md")
SERVERS = {"http_python": [sys.executable, "server.py"], "http_node": ["node", "server.js"]}
GENEROUS_BANK_MS = 60_000


@pytest.fixture
def client(server):
    with Client(server.url, server.player().token) as signed_in:
        yield signed_in


@pytest.fixture
def serve():
    """Start an HTTP example that has the given secret, and give its URL."""
    with ExitStack() as running:

        def start(name, secret):
            program, script = SERVERS[name]
            if not shutil.which(program):
                pytest.skip(f"{program} is not installed, so examples/{name} is not tested")
            command = [program, EXAMPLES / name / script]
            settings = {"HOST": "127.0.0.1", "PORT": 0, "EIGHTS_BOT_SECRET": secret}
            return running.enter_context(listening(command, **settings)).url

        yield start


@pytest.mark.parametrize("name", NAMES)
def test_an_example_is_admitted_and_plays_without_a_fault(client, serve, name):
    if name in SERVERS:
        secret = new_secret()
        bot = client.submit_url(f"example-{name}", serve(name, secret), secret=secret)
    else:
        bot = client.submit_file(f"example-{name}", EXAMPLES / name)
    assert (bot.status, bot.rejection) == ("ready", None)
    assert not [warning for warning in bot.warnings if "forfeited" in warning]

    options = {"ruleset": "pesten", "games_per_match": 4, "time_bank_ms": GENEROUS_BANK_MS}
    cup = client.schedule(name, [bot.name, "random"], **options)
    rows = client.standings(cup.id, wait=300).items
    assert [(row.games, row.fault_count) for row in rows] == [(4, 0), (4, 0)]


@pytest.mark.parametrize("name", SERVERS)
def test_an_http_example_refuses_a_request_signed_with_another_secret(client, serve, name):
    bot = client.submit_url(f"impostor-{name}", serve(name, new_secret()), secret=new_secret())
    assert bot.status == "rejected"
    assert "status 401" in bot.rejection
