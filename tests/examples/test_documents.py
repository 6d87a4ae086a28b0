"""The commands and code in the README and the guides work as they are written."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.commands import clean_environment

ROOT = Path(__file__).parents[2]
USUAL_URL = "http://127.0.0.1:8808"

BLOCK = re.compile(r"^```(sh|bash|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
# Installing and starting a server have their own tests. Here one is running already.
SETTING_UP = re.compile(
    r"^(\./run|git clone|cd|pipx?|uv|docker|eights-server|\.|source)( .*)?$", re.MULTILINE
)
TOKEN_SETTING = re.compile(r"^((?:export )?\w*TOKEN\w*)=.*$", re.MULTILINE)
FILE_NAME = re.compile(r"# (\w+\.py)\n")


def as_script(document, url, token):
    """A Python block is saved if its first line names a file, and otherwise run."""
    steps = []
    for language, code in BLOCK.findall(document.replace(USUAL_URL, url)):
        if language != "python":
            steps.append(TOKEN_SETTING.sub(rf"\1={token}", SETTING_UP.sub("", code)))
        elif named := FILE_NAME.match(code):
            steps.append(f"printf %s {shlex.quote(code)} > {named[1]}")
        else:
            steps.append(f"python -c {shlex.quote(code)}")
    return "\n".join(["set -e -o pipefail", *steps])


def follow(document, user, folder, bot="mine", **settings):
    """Run a document in one shell, typing the user's token when it is asked for. Gives what it printed.

    `bot` is written in place of the name `mine`, which only one user of a server can have.
    """
    shutil.copytree(ROOT / "examples", folder / "examples")
    environment = clean_environment(
        PATH=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        EIGHTS_URL=user.url,
        EIGHTS_LOGIN_FILE=folder / "login.json",
        no_proxy="127.0.0.1",
        **settings,
    )
    script = as_script(re.sub(r"\bmine\b", bot, (ROOT / document).read_text()), user.url, user.token)
    options = {"cwd": folder, "env": environment, "capture_output": True, "text": True, "timeout": 900}
    run = subprocess.run(["bash", "-c", script], input=f"{user.token}\n", **options)
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


def test_the_readmes_commands_upload_a_bot_and_print_its_standings(server, tmp_path):
    printed = follow("README.md", server.admin, tmp_path)
    (cup,) = server.admin.get("/v1/tournaments?limit=1").json()["items"]
    standings = server.admin.get(f"/v1/tournaments/{cup['id']}/standings")
    assert standings.text.strip() in printed
    assert standings.json()["final"]
    assert {row["bot"]: row["games"] for row in standings.json()["items"]}["mine"] == 400
    assert "First place is settled" in printed


def test_the_tutorial_takes_a_player_from_the_starter_to_a_duel(server, tmp_path):
    printed = follow("docs/tutorial.md", server.player(), tmp_path, bot="learner")
    assert re.search(r"1 +greedy .*\n +2 +bot .*\nFirst place is settled", printed)
    assert re.search(r"1 +better ", printed)
    assert "better.py is ready" in printed
    assert "Verdict: learner@1 is the better bot" in printed


def test_the_client_guides_example_prints_standings(server, tmp_path):
    player = server.player()
    printed = follow("docs/client.md", player, tmp_path, EIGHTS_TOKEN=player.token)
    assert re.search(r"^[12] from-python 0\.\d+ \(", printed, re.MULTILINE)
