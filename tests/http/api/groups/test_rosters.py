import csv
import io

import pytest

from tests.sheets.exports import EXPORTS, IDA, workbook_of
from tests.support.apps import problem
from tests.support.clients import HttpClient
from tests.support.courses import Course
from tests.support.tournaments import HOUSE, Cup, ok


def statuses(answer):
    return [(each["name"], each["status"], each["changes"]) for each in ok(answer)["items"]]


def test_each_course_systems_list_finds_the_same_people_again(start_app):
    course = Course(start_app())
    first = ok(course.send(EXPORTS["canvas"].content))
    assert [each["row"] for each in first["skipped"]] == [2, 3, 6]
    assert HttpClient(course.app.url, first["items"][0]["token"]).get("/v1/me").json()["name"] == "One, Ida"
    for system in ("moodle", "blackboard", "brightspace", "google classroom", "github classroom"):
        assert ok(course.send(workbook_of(EXPORTS[system].rows)))["added"] == []
    ida = course.members()["One, Ida"]
    assert (ida["email"], ida["role"], ida["team"]) == ("ida@example.edu", "student", None)
    assert ida["ids"] == IDA | {"lms_id": "51", "github": "ida-codes"}
    assert len(course.members()) == 3


def test_the_answer_is_a_csv_of_tokens_that_adds_nobody_when_imported(app):
    course = Course(app)
    answer = course.staff.post(
        f"{course.path}/roster", data=b"name,student id\nPia Twin,0801\nPia Twin,0802\n"
    )
    rows = list(csv.DictReader(io.StringIO(answer.content.decode("utf-8-sig"))))
    assert list(rows[0])[:5] == ["name", "email", "role", "status", "token"]
    assert statuses(course.send(answer.content)) == [
        ("Pia Twin", "existing", []),
        ("Pia Twin (2)", "existing", []),
    ]


def test_namesakes_stay_apart_across_terms_and_a_repeater_keeps_their_account(app):
    spring, autumn = Course(app), Course(app)
    ok(spring.send("name,student id\nWei Twin,0901\nRay Again,0902\nNo Id,\n"))
    assert statuses(autumn.send("name,student id\nWei Twin,0903\nRaymond Again,0902\nNo Id,\n")) == [
        ("Wei Twin (2)", "new", []),
        ("Ray Again", "existing", ["joined"]),
        ("No Id (2)", "new", []),
    ]


@pytest.mark.parametrize("in_group", [True, False])
def test_a_token_is_renewed_for_the_right_namesake_and_never_for_a_typo(start_app, in_group):
    app = start_app()
    path = Course(app).path if in_group else "/v1/users"

    def send(text, query=""):
        return app.admin.post(f"{path}/roster?format=json{query}", data=text.encode())

    first = ok(send("name,student id\nWei Chen,01\nWei Chen,02\n"))["items"]
    assert statuses(send("name,student id\nWei Chen,02\n", "&renew_tokens=true")) == [
        ("Wei Chen (2)", "renewed", [])
    ]
    assert [HttpClient(app.url, each["token"]).get("/v1/me").status_code for each in first] == [200, 401]
    before = app.sql("SELECT token_sha256 FROM users ORDER BY id")
    assert "Several people" in problem(send("name\nWei Chen\n", "&renew_tokens=true"), 422)["errors"]["row 2"]
    assert "Nobody here" in problem(send("name\nWei Chne\n", "&renew_tokens=true"), 422)["errors"]["row 2"]
    assert app.sql("SELECT token_sha256 FROM users ORDER BY id") == before


def test_a_dry_run_tells_what_an_import_then_does_and_changes_nothing(app):
    course = Course(app, "", "", "")
    same, moved, absent = course.students
    roster = (
        f"Who,Matrikelnummer,Gruppen\n{same.name},{same.student_id},\n{moved.name}x,{moved.student_id},Red\n"
        "Dry Newcomer,0911,Red\nDry Newcomer,0911,Red\n"
    )
    options = {"name_column": "Who", "team_column": "Gruppen"}
    before = course.members()
    dry = ok(
        course.staff.post(f"{course.path}/roster?dry_run=true", data=options, files={"file": ("a", roster)})
    )
    assert course.members() == before
    assert (dry["added"], dry["changed"], dry["missing"]) == (
        ["Dry Newcomer"],
        [f"{moved.name}x"],
        [absent.name],
    )
    assert [each["row"] for each in dry["skipped"]] == [5]
    assert dry["columns"] == {"name": "Who", "team": "Gruppen", "student_id": "Matrikelnummer"}
    assert dry["items"][1]["changes"] == ["name", "team"]
    real = ok(course.send(roster, **options))
    assert [each | {"token": None} for each in real["items"]] == dry["items"]
    assert course.members()["Dry Newcomer"]["team"] == "Red"


@pytest.mark.parametrize("in_group", [True, False])
def test_a_course_systems_role_makes_no_admin(start_app, in_group):
    app = start_app()
    path = Course(app).path if in_group else "/v1/users"
    roster = "name,role\nA,Instructor\nB,Teaching Assistant\nC,Learner\n" + "D,admin\n" * in_group
    items = ok(app.admin.post(f"{path}/roster?format=json", data=roster.encode()))["items"]
    assert [each["role"] for each in items] == (
        ["staff", "staff", "student", "staff"] if in_group else ["player"] * 3
    )
    assert app.sql("SELECT name FROM users WHERE role = 'admin'") == [("admin",)]


def test_a_legacy_code_page_is_stored_only_once_it_is_named(app):
    course, roster = Course(app), "name\nPaweł Bąk\n".encode("cp1250")
    refusal = problem(course.send(roster), 422)
    assert "?encoding=" in refusal["detail"]
    advice = refusal["advice"]["file"]
    assert (advice["option"], advice["readings"]["windows-1250"]) == ("encoding", "Paweł Bąk")
    assert "encoding" in problem(course.send(roster, encoding="klingon"), 422)["errors"]
    assert ok(course.send(roster, encoding="windows-1250"))["added"] == ["Paweł Bąk"]


def test_a_row_in_doubt_stops_the_import_and_tells_nothing_of_outsiders(app):
    other, course = Course(app, ""), Course(app, "", "", team_size=1)
    [outsider], (one, two) = other.students, course.students
    before = course.members()
    for row, said in [
        (f"Someone,{one.email},{two.student_id},", "but another"),
        (f"Someone,{outsider.email},0999,", "an account outside this group"),
        (f"Someone,else@example.edu,{one.student_id},", "another name and email"),
    ]:
        refusal = problem(course.send(f"name,email,student id,team\nFine,,,\n{row}\n"), 422)
        assert said in refusal["errors"]["row 3"]
        assert outsider.name not in refusal["detail"]
    assert "may have 1" in problem(course.send(f"name,team\nFine,Red\n{one.name},red\n"), 409)["detail"]
    assert course.members() == before


def test_a_github_profile_renames_nobody(app):
    course = Course(app, "")
    [student] = course.students
    roster = f"identifier,github_username,name\n{student.student_id},codes,Night Owl\n"
    assert statuses(course.send(roster)) == [(student.name, "existing", ["ids"])]


def test_an_id_keeps_its_zeros_when_a_spreadsheet_has_dropped_them(app):
    course = Course(app, "")
    [student] = course.students
    roster = f"name,email,student id\n{student.name},{student.email.upper()},{int(student.student_id)}\n"
    assert statuses(course.send(roster)) == [(student.name, "existing", [])]
    assert course.members()[student.name]["ids"] == {"student_id": student.student_id}


def test_a_namesakes_email_is_no_part_of_their_public_name(app):
    roster = b"name,email\nSam Same,s1@example.edu\nSam Same,s2@example.edu\n"
    second = ok(app.admin.post("/v1/users/roster?format=json", data=roster))["items"][1]
    sam = HttpClient(app.url, second["token"])
    cup = Cup(sam, entrants=HOUSE)
    assert (cup.read()["owner"], cup.read(by=app.anonymous)["owner"]) == (second["name"], "Sam Same (2)")
    bot = ok(sam.post("/v1/bots", json={"source": "x = 1"}), 201)
    assert (bot["name"], ok(app.anonymous.get("/v1/bots/Sam-Same-2"))["owner"]) == (
        "Sam-Same-2",
        "Sam Same (2)",
    )


def test_a_list_learns_no_name_from_another_course(app):
    [outsider], course = Course(app, "").students, Course(app)
    given, family = outsider.name.split()
    for roster in f"name,student id\nNobody,{outsider.student_id}\n", f"email\n{outsider.email}\n":
        for dry_run in True, False:
            refusal = course.send(roster, dry_run=dry_run)
            assert "not its name" in problem(refusal, 422)["errors"]["row 2"]
            assert family not in refusal.text
    dry = course.send(f"name,student id\n{given} Guess,{outsider.student_id}\n", dry_run=True)
    assert ok(dry)["added"] == [f"{given} Guess"]
    assert family not in dry.text


def test_a_new_terms_list_says_so_when_it_renames_an_old_account(app):
    spring, autumn = Course(app, ""), Course(app)
    [student] = spring.students
    roster = f"name,student id\nWholly Different,{student.student_id}\n"
    for dry_run in True, False:
        answer = ok(autumn.send(roster, by=app.admin, dry_run=dry_run))
        [item] = answer["items"]
        assert (item["changes"], item["previous_name"]) == (["joined", "name"], student.name)
        assert answer["added"] == answer["changed"] == ["Wholly Different"]
