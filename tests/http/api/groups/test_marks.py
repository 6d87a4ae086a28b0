from base64 import b64decode
from datetime import timedelta

import pytest

from eights_service.operations.results import reports
from eights_service.operations.results.marking import COLUMNS
from eights_service.sheets.workbooks import MIMETYPE
from tests.sheets.exports import EXPORTS, workbook_of
from tests.sheets.test_filling import cells_of
from tests.support.apps import problem
from tests.support.clients import HttpClient
from tests.support.courses import Course, marks
from tests.support.ladders import play_pieces
from tests.support.tournaments import Cup, later, ok

FLAT = {"scale": [[0.5, 17.25]], "missing": 0}
QUICK = {"games_per_match": 4, "rules": {"target_score": 30}}


def played(course, cup):
    ok(cup.post("/start"))
    play_pieces(course.app)
    return cup.finish()


def test_scores_follow_a_marking_that_is_changed_after_play(app):
    Course(app, "")
    course = Course(app, "", "")
    (ida, idle), cup = course.students, course.lab()
    bot = course.hand_in(ida, cup)["name"]
    course.hand_in(course.staff, cup)
    rate = played(course, cup)[bot]["win_rate"]
    assert marks(cup, "score") == {ida.name: ("",), idle.name: ("",)}

    marking = {"scale": [[0, 0], [1, 100]], "missing": -1}
    assert ok(cup.change(marking=marking))["marking"] == marking
    own, absent = cup.gradebook()
    assert list(own)[17:21] == ["fault_count", "score", "team", "student_id"] == list(COLUMNS[17:21])
    assert (float(own["score"]), own["luck_matters"], absent["score"]) == (100 * rate, "yes", "-1")
    assert float(own["score_low"]) == pytest.approx(100 * float(own["win_rate_low"]), abs=0.01)
    assert own["student_id"].lstrip("'") == ida.student_id
    ok(cup.change(marking=FLAT))
    assert marks(cup, "score", "luck_matters")[ida.name] == ("17.25", "no")
    assert "marking.scale" in problem(cup.change(marking={"scale": [[40, 10]]}), 422)["errors"]
    problem(ida.patch(cup.path, json={"marking": marking}), 403)


def test_an_export_comes_back_filled_with_a_report_of_the_rest(start_app):
    course, export = Course(start_app()), EXPORTS["blackboard"]
    ida = HttpClient(course.app.url, ok(course.send(EXPORTS["canvas"].content))["items"][0]["token"])
    cup = course.lab()

    def fill(content, query="", column="Lab 3"):
        return course.staff.post(
            f"{cup.path}/gradebook{query}", data={"column": column}, files={"file": ("a", content)}
        )

    assert "marking" in problem(fill(export.content), 409)["detail"]
    ok(cup.change(marking=FLAT))
    assert "not started" in problem(fill(export.content), 409)["detail"]
    course.hand_in(ida, cup)
    ok(cup.post("/start"))
    assert fill(export.content).content == export.filled("", "0")
    play_pieces(course.app)

    answer = fill(export.content)
    assert answer.content == export.filled("17.25", "0")
    assert (answer.headers["Content-Type"], answer.headers["Eights-Unmatched"]) == (
        "text/csv; charset=utf-16le",
        "0",
    )
    workbook = fill(workbook_of(export.rows))
    assert (workbook.headers["Content-Type"], cells_of(workbook.content)[1][-1]) == (MIMETYPE, 17.25)

    stranger = "Username,Lab 3\nione,\nnobody,4\n"
    assert fill(stranger).headers["Eights-Unmatched-Rows"] == "3"
    report = ok(fill(stranger, "?format=json"))
    assert b64decode(report["file"]) == b"Username,Lab 3\nione,17.25\nnobody,4\n"
    assert ([each["text"] for each in report["unmatched"]], report["missing"]) == (["nobody"], ["Twö, Jon"])
    assert "'Lab 3'" in problem(fill(stranger, column="Lab 4"), 422)["errors"]["column"]


def test_a_student_whose_only_version_was_rejected_is_not_shown_as_entered(app):
    course = Course(app, "")
    [student], cup = course.students, course.lab()
    course.hand_in(student, cup, "rejected")
    assert marks(cup, "status") == {student.name: ("rejected",)}
    course.hand_in(student)
    assert marks(cup, "status") == {student.name: ("entered",)}


def test_work_that_staff_add_afterwards_is_late_only_if_it_came_late(app):
    course = Course(app, "", "", "")
    (entered, forgetful, late), cup = course.students, course.lab()
    course.hand_in(entered, cup)
    in_time = course.hand_in(forgetful)["name"]
    played(course, cup)
    for bot in (in_time, course.hand_in(late)["name"]):
        ok(cup.join(course.staff, bot), 201)
    assert list(marks(cup, "late").values()) == [("no",), ("no",), ("yes",)]


def test_a_submission_says_where_it_will_play_and_a_pin_holds_it_back(app):
    course = Course(app, "")
    [student], cup = course.students, course.lab(name="Lab 1")
    assert course.hand_in(student)["plays_in"] == []
    bot = course.hand_in(student, cup)["name"]
    there = {"tournament": cup.id, "name": "Lab 1"}
    assert course.hand_in(student)["plays_in"] == [there | {"pinned_version": None}]
    ok(cup.join(student, f"{bot}@2"), 201)
    assert course.hand_in(student)["plays_in"] == [there | {"pinned_version": 2}]
    assert course.hand_in(student, cup)["plays_in"] == [there | {"pinned_version": 2}]
    assert played(course, cup)[bot]["version"] == 2
    assert course.hand_in(student)["plays_in"] == []


def test_a_groups_ladder_is_marked_and_leads_to_a_knockout_in_the_group(app):
    course = Course(app, "Red", "Red", "")
    ida, jon, kim = course.students
    ladder = Cup(course.staff, group=course.id, ladder=True, open=True, marking=FLAT, **QUICK)
    bots = [course.hand_in(each, ladder)["name"] for each in (ida, kim)]
    play_pieces(app)
    assert course.hand_in(jon)["plays_in"][0]["tournament"] == ladder.id
    play_pieces(app)
    assert list(marks(ladder, "version", "entries", "score").values()) == [("2", "1", "17.25")] * 2 + [
        ("1", "1", "17.25")
    ]

    source = {"format": "knockout", "entrants_from": {"tournament": ladder.id}, "games_per_match": 4}
    problem(app.admin.post("/v1/tournaments", json={"name": "Shown", "group": None, **source}), 422)
    final = Cup(course.staff, **source)
    ok(ladder.post("/end"))
    play_pieces(app)
    assert sorted(final.finish()) == sorted(bots)
    assert (final.read()["group"], len(final.gradebook())) == (course.id, 3)
    for path in (f"{final.path}/bracket", f"{ladder.path}/history"):
        assert [each.get(path).status_code for each in (kim, app.player())] == [200, 404]


def test_marks_never_come_from_standings_that_lag(app, monkeypatch):
    monkeypatch.setattr(reports, "_LARGE_FIELD", 0)
    monkeypatch.setattr(reports, "_LAG_PER_PAIR", timedelta(hours=1))
    course = Course(app, "", "")
    (ida, jon), cup = course.students, course.lab(marking=FLAT)
    course.hand_in(ida, cup)
    ok(cup.post("/extensions", student=jon.name, deadline=later(days=9)))
    ok(cup.post("/start"))
    cup.read("/standings")
    play_pieces(app)
    assert cup.read("/standings")["items"][0]["games"] == 0
    assert marks(cup, "games", "score")[ida.name] == ("4", "17.25")
