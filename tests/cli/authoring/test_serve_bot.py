from pathlib import Path

from eights.arena.endpoints import new_secret
from tests.support.commands import EIGHTS, listening
from tests.support.endpoints import StubEndpoint


def test_a_file_that_does_not_load_is_not_served(eights):
    Path("bot.py").write_text("def play(view:\n")
    assert "SyntaxError" in eights("serve-bot --port 0", code=1).err


def test_a_port_that_is_taken_is_named(eights, write_bot):
    write_bot()
    with StubEndpoint() as other:
        assert f"127.0.0.1:{other.port}" in eights("serve-bot --port", other.port, code=1).err


def test_a_served_file_plays_for_a_server_and_only_for_who_has_the_secret(eights, log_in):
    eights("new")
    name, secret = f"{log_in().name}-served", new_secret()
    with listening([*EIGHTS, "serve-bot", "--port", "0"], EIGHTS_BOT_SECRET=secret) as served:
        assert "status 401" in eights("check", served.url, code=1).out
        assert "status 401" in eights("check", served.url, "--secret", new_secret(), code=1).out
        eights("submit", served.url, "--name", name, "--secret", secret, "--move-time-ms", 9000)
        table = eights(f"schedule {name} random --games 10 --time-bank-ms 30000 --watch --json").json
    assert [(row["games"], row["fault_count"]) for row in table["items"]] == [(10, 0), (10, 0)]
