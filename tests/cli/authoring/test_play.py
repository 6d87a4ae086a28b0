import re
import subprocess
import sys
from pathlib import Path

import pytest

from eights.local._tournament import LocalTournament
from tests.support.commands import rows_by_bot
from tests.support.endpoints import StubEndpoint
from tests.support.servers import free_port


def test_files_house_bots_and_urls_share_a_table_under_any_rules(eights, write_bot):
    write_bot("assert len(view.hand_sizes) == 3 and view.rules.hand_size == 6 and view.effect('JC').wild")
    Path("rules.json").write_text('{"hand_size": 6}', encoding="utf-16")
    with StubEndpoint() as stub:
        command = "play bot.py counter --table-size 3 --games 20 --ruleset pesten --rules rules.json --json"
        table = rows_by_bot(eights(command, stub.url, "--time-bank-ms", 30_000))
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


def test_a_forfeit_is_explained_with_its_position_and_fails_the_command(eights, write_bot):
    write_bot("print('thinking \\x1b[2J')", "return 'pass'")
    run = eights("play bot.py --games 2", code=1)
    assert re.search(r"bot +0\.0%.* 2 +2\n", run.out)
    for words in ("thinking \\x1b[2J", "(illegal_move)", "'pass' is not a legal move", "Legal moves:"):
        assert words in run.err


def test_a_progress_bar_is_shown_on_a_terminal_and_nowhere_else(eights, monkeypatch):
    assert eights("play greedy random --games 20").err == ""
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "20/20" in eights("play greedy random --games 20").err


def test_an_endpoint_that_is_not_there_forfeits(eights):
    run = eights("play --games 20 --json", f"http://127.0.0.1:{free_port()}/", code=1)
    assert "connection refused" in run.json["first_faults"][0]["message"]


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
    whole_match = LocalTournament.play

    def interrupted(*arguments):
        yield next(whole_match(*arguments))
        raise KeyboardInterrupt

    monkeypatch.setattr(LocalTournament, "play", interrupted)
    standings = eights("play greedy random --json", code=130).json
    assert (standings["status"], standings["first_place"]) == ("cancelled", None)
    assert 0 < standings["items"][0]["games"] < 1000


def test_the_tutorials_better_bot_beats_greedy_by_more_than_luck(eights):
    tutorial = (Path(__file__).parents[3] / "docs/tutorial.md").read_text()
    Path("better.py").write_text(tutorial.partition("# better.py\n")[2].partition("```")[0])
    assert eights("check better.py --in-process --json").json["warnings"] == []
    duel = eights("play better.py greedy --format duel --seed 1 --in-process --json").json
    assert duel["verdict"]["winner"]["bot"] == "better"
    assert duel["verdict"]["interval"][0] > 0.5


def test_thinking_time_is_shown_apart_from_what_a_seed_repeats(eights, write_bot):
    write_bot("if view.turn == 1: sum(range(500_000))")
    command = "play bot.py greedy --games 4 --seed 1"
    assert re.search(r"Mean ms +Worst ms +Of its clock\n.*\nbot +[\d.]+ +[\d.]+ +\d+%", eights(command).err)
    assert "thinking" not in eights(command, "--json").json
    for timed in (command, "check bot.py"):
        (time,) = eights(timed, "--json", "--thinking").json["thinking"]
        assert time["bot"] == "bot"
        assert 0 < time["mean_ms"] < time["worst_ms"]
        assert time["worst_ms"] > 1
        assert 0 < time["clock_share"] < 1
