import csv
import hashlib
import stat
import zipfile
from datetime import UTC, datetime
from pathlib import Path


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
    assert "will play in Lab 3" in eights("submit --tournament", lab["id"]).out
    write_bot("pass", file="lab3-final.py")
    assert "Élève-One@2 is ready" in eights("submit lab3-final.py").out
    refused = eights("gradebook", lab["id"], code=1)
    assert (refused.out, refused.err.startswith("Error: ")) == ("", True)
    assert "marks" not in refused.err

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
