"""docs/class.md, with its commands run as they are written."""

import csv
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import eights_service.http.web
from tests.support.clients import HttpClient
from tests.support.commands import clean_environment
from tests.support.tournaments import FIRST_MOVE, ok
from tests.support.waiting import wait_until
from tests.support.work import admitted

GUIDE = (Path(__file__).parents[4] / "docs" / "class.md").read_text(encoding="utf-8")
EXPORT = """\
Student,ID,SIS User ID,SIS Login ID,Section,Lab 3 (4711)
    Points Possible,,,,,20.00
First Student,8101,0090001,guide1,CS 101,{}
Second Student,8102,0090002,guide2,CS 101,
Third Student,8103,0090003,guide3,CS 101,{}
"""


@pytest.fixture
def follow(server, tmp_path):
    """Runs the commands under a heading, and gives what they printed."""

    def run(heading, token=server.admin_token, **values):
        section = GUIDE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
        script = "".join(re.findall(r"```sh\n(.*?)```", section, re.DOTALL))
        script = re.sub(r"\b(ID|LINK|BOT)\b", lambda found: values[found[0]], script)
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        env = clean_environment(
            EIGHTS_URL=server.url, EIGHTS_TOKEN=token, EIGHTS_LOGIN_FILE=tmp_path / "login", PATH=path
        )
        done = subprocess.run(
            ["sh", "-ec", script], cwd=tmp_path, env=env, capture_output=True, text=True, timeout=300
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def test_a_course_goes_from_its_class_list_to_its_marks_and_on_to_the_next_term(server, follow, tmp_path):
    (tmp_path / "export.csv").write_text(EXPORT.format("", ""))
    follow("Import the class list")
    follow("Let the students in")
    # The id is known only once the section's first command has run.
    newest = """$(eights tournaments --json | grep -o '"id": *"[^"]*' | head -n 1 | cut -d '"' -f 4)"""
    follow("Set the assignment", ID=newest)
    [lab] = ok(server.admin.get("/v1/tournaments?limit=1"))["items"]
    path = f"/v1/tournaments/{lab['id']}"
    links = {row["name"]: row["link"] for row in rows(tmp_path / "links.csv")}

    assert "will play in Lab 3" in follow("What students do", "", ID=lab["id"], LINK=links["First Student"])
    follow("Before the deadline", ID=lab["id"])
    assert [row["status"] for row in rows(tmp_path / "entered.csv")] == ["entered", *["not entered"] * 2]
    ok(server.admin.post(f"{path}/start"))
    wait_until(lambda: ok(server.admin.get(path))["progress"]["games_done"] == 2000, 240)
    follow("Collect the marks", ID=lab["id"])
    [first] = ok(server.admin.get(f"{path}/standings"))["items"]
    score = round(10 + 50 * min(max(first["win_rate"] - 0.4, 0), 0.2), 2)
    assert (tmp_path / "filled.csv").read_text() == EXPORT.format(f"{score:g}", 0)

    code = links["Third Student"].partition("code=")[2]
    late = HttpClient(server.url, ok(server.anonymous.post("/v1/links/use", json={"code": code}))["token"])
    follow("Late work and disputes", ID=lab["id"], BOT=admitted(late, "latecomer", source=FIRST_MOVE))
    server.admin.post(f"{path}/cancel")
    assert [each["late"] for each in ok(server.admin.get(path))["entrants"]] == [False, True]

    follow("The next term")
    terms = [(each["name"], each["archived"]) for each in ok(late.get("/v1/me"))["groups"]]
    assert terms == [("Algorithms 2031", True), ("Algorithms 2032", False)]


def test_every_button_that_the_guide_names_is_on_some_page():
    web = Path(eights_service.http.web.__file__).parent
    pages = "".join(each.read_text(encoding="utf-8") for each in (*web.rglob("*.html"), *web.rglob("*.py")))
    named = [" ".join(words.split()) for words in re.findall(r"\*\*([A-Z].*?)\*\*", GUIDE, re.DOTALL)]
    assert len(named) > 10
    assert [words for words in named if not re.search(f'[">]{re.escape(words)}', pages)] == []


def test_the_recipe_for_slow_bots_cuts_their_calls_as_it_says(follow):
    printed = follow("Slow bots")

    usual, brief = (int(calls.replace(",", "")) for calls in re.findall(r"([\d,]+) calls", printed))
    assert (usual, brief) == pytest.approx((100_000, 300), rel=0.2)
