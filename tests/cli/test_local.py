"""new, check, play and rulesets, which need no server."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from eights.arena.uploads import Sandbox, SandboxUnavailable
from eights.cli.contest import Contest
from eights.engine.rulesets import RULESETS
from tests.support.commands import EIGHTS
from tests.support.endpoints import StubEndpoint
from tests.support.servers import free_port


def rows(run):
    return {row["bot"]: row for row in run.json["items"]}


def test_the_starter_bot_is_admitted_without_a_warning_and_beats_random(eights):
    eights("new")
    assert eights("check --json").json == {"status": "ready", "rejection": None, "warnings": []}
    assert rows(eights("play bot.py random --games 200 --seed 1 --json"))["bot"]["win_rate_interval"][0] > 0.5


def test_new_never_overwrites_a_file(eights):
    Path("mine.py").write_text("precious")
    assert "mine.py exists" in eights("new mine", code=1).err
    assert Path("mine.py").read_text() == "precious"


def test_check_names_the_line_to_mend(eights, write_bot):
    write_bot("view.hand[99]")
    assert "IndexError: list index out of range (bot.py, line 3" in eights("check", code=1).out


def test_check_rejects_a_file_that_a_server_would_not_take(eights):
    Path("bot.zip").write_text("def play(view): ...")
    verdict = eights("check bot.zip --json", code=1).json
    assert verdict["status"] == "rejected"
    assert "not a zip archive" in verdict["rejection"]


def test_a_slow_endpoint_is_checked_with_few_calls(eights):
    with StubEndpoint() as stub:
        eights("check", stub.url, "--move-time-ms", 9000)
    assert sum(len(request.turns) for request in stub.received) == 4


def test_files_house_bots_and_urls_share_a_table_under_any_rules(eights, write_bot):
    write_bot("assert len(view.hand_sizes) == 3 and view.rules.hand_size == 6 and view.effect('JC').wild")
    Path("rules.json").write_text('{"hand_size": 6}', encoding="utf-16")
    with StubEndpoint() as stub:
        command = "play bot.py counter --table-size 3 --games 20 --ruleset pesten --rules rules.json --json"
        table = rows(eights(command, stub.url, "--time-bank-ms", 30_000))
    assert table.keys() == {"bot", "counter", f"127.0.0.1:{stub.port}"}
    assert {row["games"] for row in table.values()} == {21}
    assert sum(row["wins"] for row in table.values()) == pytest.approx(21, abs=0.01)


def test_the_table_shows_intervals_and_says_what_is_settled(eights):
    clear = eights("play greedy random --games 200 --seed 1").out
    assert re.search(r"1 +greedy +\d\d\.\d% +\d\d\.\d-\d\d\.\d%", clear)
    assert "First place is settled." in clear
    twins = eights("play greedy greedy --games 20").out
    assert "greedy-2" in twins
    assert "not settled" in twins


def test_files_that_would_share_a_name_are_called_as_they_were_typed(eights):
    for file in ("old/bot.py", "new/bot.py", "greedy.py", "other.py"):
        eights("new", file)
    table = rows(eights("play greedy.py greedy old/bot.py new/bot.py other.py --games 2 --in-process --json"))
    assert table.keys() == {"greedy.py", "greedy", "old/bot.py", "new/bot.py", "other"}


def test_a_seed_gives_the_same_games_in_the_sandbox_and_in_this_process(eights, write_bot):
    write_bot("return random.choice(view.legal_moves)", top="import random")
    command = "play bot.py --games 24 --json --seed"
    sandboxed = eights(command, 7).json
    assert eights(command, 7, "--in-process").json == sandboxed
    assert eights(command, 8, "--in-process").json["items"] != sandboxed["items"]


def test_a_forfeit_is_explained_with_its_position_and_fails_the_command(eights, write_bot):
    write_bot("print('thinking \\x1b[2J')", "return 'pass'")
    run = eights("play bot.py --games 2", code=1)
    assert re.search(r"bot +0\.0%.* 2 +2\n", run.out)
    for words in ("thinking \\x1b[2J", "(illegal_move)", "'pass' is not a legal move", "Legal moves:"):
        assert words in run.err


def test_a_broken_bots_matches_are_cut_short_and_the_others_are_played_out(eights):
    Path("bot.py").write_text("def play(view)")
    run = eights("play bot.py greedy random --games 100 --in-process --json", code=1)
    assert {name: row["games"] for name, row in rows(run).items()} == {
        "bot": 16,
        "greedy": 108,
        "random": 108,
    }
    assert "bot forfeited most of its first games" in run.err


def test_a_bot_that_seldom_forfeits_plays_every_game(eights, write_bot):
    write_bot("assert view.turn > 1 or random.random() > 0.2", top="import random")
    row = rows(eights("play --games 40 --seed 1 --in-process --json", code=1))["bot"]
    assert row["games"] == 40
    assert row["fault_count"] > 0


def test_a_progress_bar_is_shown_on_a_terminal_and_nowhere_else(eights, monkeypatch):
    assert eights("play greedy random --games 20").err == ""
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "20/20" in eights("play greedy random --games 20").err


def test_an_endpoint_that_is_not_there_forfeits(eights):
    run = eights("play --games 20 --json", f"http://127.0.0.1:{free_port()}/", code=1)
    assert "connection refused" in run.json["first_faults"][0]["message"]


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_game_is_told_with_every_card_and_its_winner(eights, ruleset):
    command = f"play greedy random counter --table-size 3 --show --seed 3 --ruleset {ruleset}"
    told, game = eights(command).out, eights(command, "--json").json
    events = [event for played in game["rounds"] for event in played["events"]]
    assert re.findall(r"(?:plays|adds) (\w\w)", told) == [e["card"] for e in events if e["type"] == "play"]
    assert told.count("[]") >= sum(played["ending"] == "out" for played in game["rounds"])
    assert game["seats"][game["winner_seats"][0]]["bot"] in told.splitlines()[-2]


def test_a_told_game_marks_a_forfeit_where_it_happened(eights, write_bot):
    write_bot("assert view.turn < 2")
    told = eights("play bot.py --show --seed 1 --in-process", code=1).out
    assert told.count("forfeits (exception)") == 1
    assert "greedy wins." in told


def test_breakpoint_stops_in_the_authors_own_file(write_bot):
    write_bot("secret_plan = 6 * 7", "breakpoint()")
    command = [*EIGHTS, "play", "bot.py", "--in-process"]
    run = subprocess.run(
        command, input="p secret_plan\nquit\ny\n", capture_output=True, text=True, timeout=120
    )
    assert f"{Path('bot.py').resolve()}(" in run.stderr
    assert "(Pdb) 42" in run.stderr
    assert run.returncode == 130
    assert "Traceback" not in run.stderr
    assert run.stdout == ""


def test_where_there_is_no_sandbox_files_run_in_this_process_and_it_says_so(eights, write_bot, monkeypatch):
    def fail(self):
        raise SandboxUnavailable("it needs Linux")

    monkeypatch.setattr(Sandbox, "prove", fail)
    write_bot()
    run = eights("play bot.py bot.py --games 4 --json")
    assert run.err.count("There is no sandbox here (it needs Linux)") == 1
    assert rows(run)["bot-2"]["games"] == 4


def test_playing_needs_nothing_that_macos_or_windows_lacks(write_bot):
    write_bot()
    elsewhere = (
        "import os, sys, urllib.request, click, numpy, rich.console, urllib3;"
        "sys.platform = 'darwin'; del os.fork;"
        "sys.modules.update(dict.fromkeys(['fcntl', 'resource', 'pwd', 'pyseccomp', 'py_landlock']));"
        "from eights.cli.main import main; sys.exit(main(['--help']) or main(['play', '--games', '4']))"
    )
    run = subprocess.run([sys.executable, "-c", elsewhere], capture_output=True, text=True, timeout=120)
    assert run.returncode == 0, run.stderr
    assert "There is no sandbox here" in run.stderr


def test_an_interruption_shows_the_standings_so_far(eights, monkeypatch):
    whole_match = Contest.play

    def interrupted(*arguments):
        yield next(whole_match(*arguments))
        raise KeyboardInterrupt

    monkeypatch.setattr(Contest, "play", interrupted)
    standings = eights("play greedy random --json", code=130).json
    assert (standings["status"], standings["first_place"]) == ("cancelled", None)
    assert 0 < standings["items"][0]["games"] < 1000


def test_rulesets_are_listed_and_explained(eights):
    assert [item["name"] for item in eights("rulesets --json").json["items"]] == list(RULESETS)
    assert "joker" in eights("rulesets pesten").out.lower()
    Path("saved.json").write_text(json.dumps(eights("rulesets pesten --json").json["rules"]))
    assert eights("play greedy --show --json --rules saved.json").json["rules"]["hand_size"] == 7
