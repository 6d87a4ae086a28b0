"""An organiser's commands, against a real server."""

import csv
import hashlib
import stat
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import pytest


def read_csv(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_class_is_run_from_roster_to_gradebook(eights, log_in, server, write_bot):
    log_in(server.admin)
    Path("class.csv").write_text("Lab 3\r\nName;Group\r\nÉlève One;A\r\nÉlève Two;B\r\n", "utf-16")
    assert "2 new" in eights("roster import class.csv -o tokens.csv").err
    assert stat.S_IMODE(Path("tokens.csv").stat().st_mode) == 0o600
    options = "--open --private --allow uploaded --baseline greedy --games 10 --deadline +1w --json"
    lab = eights(f"schedule {options} --name", "Lab 3").json
    assert (lab["format"], lab["visibility"]) == ("gauntlet", "private")
    assert "http" not in lab["allowed_kinds"]

    write_bot()
    eights("login", server.url, "--token", read_csv("tokens.csv")[0]["token"])
    assert "Élève-One is entered" in eights("submit --tournament", lab["id"]).out
    write_bot("pass", file="lab3-final.py")
    assert "Élève-One@2 is ready" in eights("submit lab3-final.py").out
    assert "marks" not in eights("gradebook", lab["id"], code=1).err

    log_in(server.admin)
    assert "not complete" in eights("gradebook", lab["id"]).err
    moved = eights("reschedule --json", lab["id"], "2099-05-30T17:00+02:00").json
    assert datetime.fromisoformat(moved["starts_at"]) == datetime(2099, 5, 30, 15, tzinfo=UTC)
    eights("start --watch", lab["id"])
    eights("gradebook -o marks.csv", lab["id"])
    marks = {row["player"]: row for row in read_csv("marks.csv")}
    assert marks["Élève One"]["sha256"] == hashlib.sha256(Path("lab3-final.py").read_bytes()).hexdigest()
    assert marks["Élève Two"]["sha256"] == ""
    eights("sources -o sources.zip", lab["id"])
    with zipfile.ZipFile("sources.zip") as archive:
        assert Path("lab3-final.py").read_bytes() in map(archive.read, archive.namelist())


def test_tokens_are_never_made_with_nowhere_to_put_them(eights, log_in, server):
    log_in(server.admin)
    Path("class.csv").write_text("name\nLate Comer\n")
    Path("tokens.csv").write_text("last term's")
    assert "tokens.csv exists" in eights("roster import class.csv -o tokens.csv", code=1).err
    assert "No such file" in eights("roster import class.csv -o missing/tokens.csv", code=1).err
    assert Path("tokens.csv").read_text() == "last term's"
    assert eights("roster import class.csv --json").json["items"][0]["status"] == "new"
    assert "Late Comer,,player,existing," in eights("roster import class.csv").out
    again = eights("roster import class.csv -o again.csv").err
    assert "--renew-tokens" in again
    assert "tokens are in" not in again


def test_a_bad_roster_names_its_row_and_leaves_no_file(eights, log_in, server):
    log_in(server.admin)
    Path("class.csv").write_text("name,role\nGood Row,player\nBad Row,wizard\n")
    assert "row 3" in eights("roster import class.csv -o tokens.csv", code=1).err.lower()
    assert not Path("tokens.csv").exists()


def test_people_sign_up_with_an_invite_then_join_and_leave(eights, log_in, server, write_bot):
    log_in(server.admin)
    code = eights("invite --max-uses 1 --expires-at +1h --json").json["code"]
    cup = eights("schedule --name Hack --open --json").json["id"]
    eights("signup", server.url, code, "--name", "Team Nine")
    eights("signup", server.url, code, "--name", "Team Ten", code=1)
    write_bot()
    eights("submit --name nine-lives --wait 0")
    assert eights("join --json", cup).json["owner"] == "Team Nine"
    write_bot("1 / 0", file="second.py")
    said = eights("submit second.py --tournament", cup, code=1).out
    assert "nine-lives@2 is rejected" in said
    assert f"can't play in {cup}" in said
    assert eights("leave --json", cup, "nine-lives").json["entrants"] == []

    log_in(server.admin)
    assert "cancelled" in eights("cancel", cup).out
    eights("standings --watch", cup, code=1)
    assert "only a finished one can be verified" in eights("verify", cup, code=1).err


def test_a_dry_run_counts_the_games_and_schedules_nothing(eights, log_in, server):
    log_in(server.admin)
    before = [tournament["id"] for tournament in eights("tournaments --json").json["items"]]
    assert "300 matches, 30,000 games" in eights("schedule --open --dry-run --expected-entrants 25").out
    assert "greedy" in eights("schedule greedy random --dry-run").out
    assert [tournament["id"] for tournament in eights("tournaments --json").json["items"]] == before


def test_an_admin_has_matches_played_again_disqualifies_and_reinstates(eights, log_in, server):
    log_in(server.admin)
    cup = eights("schedule greedy random counter --games 2 --watch --json").json["tournament"]
    assert "Played again: random@1. Outage" in eights(f"redeal {cup} random --reason Outage --watch").out
    assert "counter is disqualified" in eights(f"disqualify {cup} counter --reason Copied").out
    table = eights("standings --json", cup).json
    assert {row["bot"]: row["games"] for row in table["items"]} == {"greedy": 2, "random": 2}
    assert "Disqualified: counter@1. Copied" in eights("standings", cup).out
    eights("reinstate", cup, "counter")
    assert [row["games"] for row in eights("standings --watch --json", cup).json["items"]] == [4, 4, 4]


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("schedule greedy random --games 0", "--games: "),
        ("schedule greedy random --table-size 9", "--table-size: "),
        ('schedule greedy random --rules {"hand_size":0}', "--rules hand_size: "),
        ("schedule bot.py greedy", "not by its file"),
        ("logs nobody", "`eights bots` lists"),
        ("gradebook Lab-3", "`eights tournaments` lists"),
    ],
)
def test_a_refusal_is_put_in_the_commands_own_words(eights, log_in, server, typed, words):
    log_in(server.admin)
    assert words in eights(typed, code=1).err
