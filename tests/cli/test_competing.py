"""An author's commands, against a real server."""

import csv
import io
import json
import os
import pty
import stat
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from tests.support.commands import EIGHTS
from tests.support.endpoints import StubEndpoint
from tests.support.work import schedule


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


def test_an_author_submits_schedules_exports_and_verifies(eights, log_in, write_bot):
    me = log_in().name
    write_bot("if view.turn == 1: print('[bold]hello\\x1b[2J')")
    assert f"{me}@1 is ready." in eights("submit").out
    assert [bot["name"] for bot in eights("bots --mine --json").json["items"]] == [me]
    assert "montecarlo" in eights("bots").out

    shown = eights(f"schedule {me} greedy --games 20 --watch --name", "[red]Cup[/]").out
    assert shown.startswith("[red]Cup[/] (")
    assert "finished, 20 games" in shown
    assert "[red]Cup[/]" in eights("tournaments --status finished").out
    table = eights("standings --json").json
    cup = table["tournament"]
    assert {row["bot"] for row in table["items"]} == {me, "greedy"}
    assert f"in tournament {cup}" in (log := eights("logs").out)
    assert "[bold]hello\\x1b[2J" in log

    exported = csv.DictReader(io.StringIO(eights("export", cup).out.removeprefix("\ufeff")))
    assert [row["bot"] for row in exported] == [row["bot"] for row in table["items"]]
    assert eights("export", cup, "rounds").out.count("\n") == 1 + 2 * table["items"][0]["rounds_played"]
    assert eights("verify --json", cup).json["games"] == 20


def test_verify_needs_no_token_and_names_the_game_that_was_changed(eights, server):
    cup = schedule(server.admin, ["greedy", "random"], games_per_match=6)
    eights("standings --watch", cup, "--url", server.url)
    eights("export", cup, "games", "-o", "games.jsonl", "--url", server.url)
    games = [json.loads(line) for line in Path("games.jsonl").read_text().splitlines()]

    def verify(code, encoding="utf-8"):
        Path("games.jsonl").write_text("".join(f"{json.dumps(game)}\r\n" for game in games), encoding)
        return eights("verify", cup, "--games", "games.jsonl", "--url", server.url, code=code).out

    assert "Verified: the seed, 1 match, 6 games" in verify(0, "utf-16")
    games[4]["rounds"][0]["points"][0] += 1
    assert f"game {games[4]['id']}" in verify(1)
    games[1] = "cut short"
    assert "line 2" in verify(1)


def test_a_rejection_fails_submit_and_can_be_read_again(eights, log_in, write_bot):
    me = log_in().name
    write_bot("1 / 0")
    assert "ZeroDivisionError" in eights("submit", code=1).out
    assert "ZeroDivisionError" in eights("bots", me).out
    assert "--name: " in eights("submit --name", "no spaces", code=1).err
    assert "with --name" in eights("submit --name greedy", code=1).err


def test_a_bot_need_be_named_only_by_who_has_several(eights, log_in, write_bot):
    me = log_in().name
    assert "no bot on this server yet" in eights("logs", code=1).err
    write_bot("1 / 0")
    eights("submit --wait 0")
    assert f"{me} has no faults" in eights("faults").out
    eights(f"submit --wait 0 --name {me}-2")
    assert f"{me}, {me}-2" in eights("faults", code=2).err


def test_an_endpoints_owner_is_told_the_secret_that_it_was_given(eights, log_in):
    name = log_in().name
    with StubEndpoint() as stub:
        said = eights("submit", stub.url, "--batch-size", 2, "--move-time-ms", 9000).out
    assert eights("bots --json", name).json["secret"] in said
    assert max(len(request.turns) for request in stub.received) == 2


def test_debug_puts_the_very_position_of_a_fault_to_the_local_file(eights, log_in, write_bot):
    me = log_in().name
    write_bot("assert view.rules.hand_size != 6 or view.turn < 3, 'six cards'")
    eights("submit")
    assert "has no faults" in eights("debug", me, code=1).err
    eights(f"schedule {me} greedy --games 2 --watch --rules", '{"hand_size": 6}')
    fault = eights("faults --json", me).json["items"][-1]
    assert "six cards" in eights("faults", me).out
    assert "bot.py fails here too (exception)" in eights("debug", code=1).out

    write_bot("print(json.dumps(view.to_json()))", top="import json", file="mended.py")
    run = eights("debug mended.py --json --fault", fault["id"])
    assert run.json["move"] == fault["view"]["legal_moves"][0]
    assert json.loads(run.err) | {"game": None} == fault["view"] | {"game": None}


def test_debug_stops_a_loop_that_timed_out_on_the_server(eights, log_in, write_bot):
    me = log_in().name
    write_bot("while view.rules.hand_size == 6: pass")
    eights("submit")
    eights(f"schedule {me} greedy --games 2 --watch --time-bank-ms 0 --rules", '{"hand_size": 6}')
    assert eights(f"debug {me} bot.py --json", code=1).json["local_fault"]["cause"] == "timeout"


def test_a_failed_export_leaves_an_earlier_file_as_it_was(eights, log_in, folder):
    log_in()
    Path("marks.csv").write_text("last week's")
    eights("export no-such-id -o marks.csv", code=1)
    assert Path("marks.csv").read_text() == "last week's"
    assert sorted(path.name for path in folder.iterdir()) == ["config", "marks.csv"]


def test_on_a_terminal_watch_shows_the_table_live_until_the_end(log_in, server):
    log_in()
    cup = schedule(server.admin, ["greedy", "random"], games_per_match=10, open=True)
    ours, theirs = pty.openpty()
    command, seen = [*EIGHTS, "standings", cup, "--watch"], b""
    with subprocess.Popen(command, stdout=theirs, env={**os.environ, "TERM": "xterm"}) as watcher:
        os.close(theirs)
        while b"not started" not in seen:
            seen += os.read(ours, 4096)
        server.admin.post(f"/v1/tournaments/{cup}/start")
        with suppress(OSError):  # how Linux says that the other end has closed
            while chunk := os.read(ours, 4096):
                seen += chunk
    os.close(ours)
    assert watcher.returncode == 0
    assert b"finished, 10 games" in seen
