"""docs/class.md, with its commands run as they are written."""

import csv
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.commands import clean_environment
from tests.support.tournaments import FIRST_MOVE, ok
from tests.support.work import admitted

GUIDE = (Path(__file__).parents[4] / "docs" / "class.md").read_text(encoding="utf-8")


@pytest.fixture
def follow(server, tmp_path):
    """Runs the commands under a heading, and gives what they printed."""

    def run(heading, token=server.admin_token, id=""):
        section = GUIDE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
        script = re.sub(r"\bID\b", id, "".join(re.findall(r"```sh\n(.*?)```", section, re.DOTALL)))
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        env = clean_environment(
            EIGHTS_URL=server.url, EIGHTS_TOKEN=token, EIGHTS_LOGIN_FILE=tmp_path / "no", PATH=path
        )
        done = subprocess.run(
            ["sh", "-ec", script], cwd=tmp_path, env=env, capture_output=True, text=True, timeout=300
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def test_a_class_goes_from_its_roster_to_its_marks(server, follow, tmp_path):
    (tmp_path / "class.csv").write_text("name,email\nKeen Student,keen@example.org\nAbsent Student,\n")
    follow("Hand out tokens")
    # The id is known only once the section's first command has run.
    newest = """$(eights tournaments --json | grep -o '"id": *"[^"]*' | head -n 1 | cut -d '"' -f 4)"""
    follow("Set the assignment", id=newest)
    [lab] = ok(server.admin.get("/v1/tournaments?limit=1"))["items"]

    follow("What students do", rows(tmp_path / "tokens.csv")[0]["token"], lab["id"])
    follow("Collect the marks", id=lab["id"])
    admitted(server.player(), "latecomer", source=FIRST_MOVE)
    follow("Late work", id=lab["id"])

    marks = {
        row["player"]: (row["email"], row["status"], row["games"]) for row in rows(tmp_path / "marks.csv")
    }
    assert marks["Keen Student"] == ("keen@example.org", "played", "2000")
    assert marks["Absent Student"] == ("", "not entered", "")
    path = f"/v1/tournaments/{lab['id']}"
    server.admin.post(f"{path}/cancel")
    assert [each["late"] for each in ok(server.admin.get(path))["entrants"]] == [False, True]


def test_a_hackathon_waits_to_be_started(server, follow):
    follow("A hackathon")

    [night] = ok(server.anonymous.get("/v1/tournaments?limit=1"))["items"]
    assert (night["name"], night["open"], night["starts_at"]) == ("Hack night", True, None)


def test_the_recipe_for_slow_bots_cuts_their_calls_as_it_says(follow):
    printed = follow("Slow bots")

    usual, brief = (int(calls.replace(",", "")) for calls in re.findall(r"([\d,]+) calls", printed))
    assert (usual, brief) == pytest.approx((100_000, 300), rel=0.2)
