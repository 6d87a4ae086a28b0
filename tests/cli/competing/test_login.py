import io
import stat
import sys
from pathlib import Path

from eights.client import _transport


def test_login_saves_a_good_token_privately_and_keeps_it_when_given_a_bad_one(eights, server, monkeypatch):
    player = server.player()
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"{player.token}\r\n"))
    assert f"as {player.name} (player)" in eights("login", f"{server.url}/").out
    assert stat.S_IMODE(Path("config/login.json").stat().st_mode) == 0o600
    eights("login", server.url, "--token", "wrong", code=1)
    assert eights("bots --mine --json").json == {"items": []}
    eights("logout")
    refusal = eights("bots --mine --url", server.url, code=1).err
    assert refusal == "Error: This needs a token.\nSign in with `eights login`.\n"
    assert "Leave off the page" in eights(f"login {server.url}/docs --token", player.token, code=1).err
    monkeypatch.setenv("EIGHTS_TOKEN", "another")
    assert "is used instead" in eights("login", server.url, "--token", player.token).err


def test_a_server_under_a_path_is_used_there_and_its_links_keep_the_path(eights, start_server, monkeypatch):
    monkeypatch.setattr(_transport, "_PAGE_SIZE", 1)
    server = start_server(EIGHTS_PUBLIC_URL="https://school.example/arena")
    url = f"{server.url}/arena"
    eights("login", f"{url}/", "--token", server.admin_token)
    assert len(eights("bots --json").json["items"]) == 4
    assert f"eights signup {url} " in eights("invite").out
    made = eights("schedule greedy random --format knockout --games 2").out
    assert f"For the room: {url}/tournaments/" in made
    assert "Verified" in eights("verify", eights("standings --watch --json").json["tournament"]).out
