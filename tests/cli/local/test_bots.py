import subprocess
from pathlib import Path

from eights.arena.uploads import Sandbox, SandboxUnavailable
from tests.support.commands import EIGHTS, rows_by_bot


def test_files_that_would_share_a_name_are_called_as_they_were_typed(eights):
    for file in ("old/bot.py", "new/bot.py", "greedy.py", "other.py"):
        eights("new", file)
    table = rows_by_bot(
        eights("play greedy.py greedy old/bot.py new/bot.py other.py --games 2 --in-process --json")
    )
    assert table.keys() == {"greedy.py", "greedy", "old/bot.py", "new/bot.py", "other"}


def test_a_seed_gives_the_same_games_in_the_sandbox_and_in_this_process(eights, write_bot):
    write_bot("return random.choice(view.legal_moves)", top="import random")
    command = "play bot.py --games 24 --json --seed"
    sandboxed = eights(command, 7).json
    assert eights(command, 7, "--in-process").json == sandboxed
    assert eights(command, 8, "--in-process").json["items"] != sandboxed["items"]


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
    def fail(self, language):
        raise SandboxUnavailable("it needs Linux")

    monkeypatch.setattr(Sandbox, "prove", fail)
    write_bot()
    run = eights("play bot.py bot.py --games 4 --json")
    assert run.err.count("There is no sandbox here (it needs Linux)") == 1
    assert rows_by_bot(run)["bot-2"]["games"] == 4
