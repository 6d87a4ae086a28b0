"""Who may open each page of groups, people and marks, and send each form. No form here is filled in."""

import pytest

from tests.support.courses import Course
from tests.support.pages import Visitor

# What a guest, another group's staff, a student, the staff and an admin are answered.
USERS = (401, 200, 200, 200, 200)
MEMBERS = (401, 404, 200, 200, 200)


def staff(status):
    return 401, 404, 403, status, status


def members(status):
    return 401, 404, status, status, status


def admins(status):
    return 401, 403, 403, 403, status


TABLE = {
    "GET /groups": USERS,
    "POST /groups": admins(422),
    "POST /groups/join": (401, 422, 422, 422, 422),
    "GET /groups/{group}": MEMBERS,
    "POST /groups/{group}/shown-name": members(422),
    **{
        f"GET /groups/{{group}}/{page}": staff(200)
        for page in (
            "settings",
            "members",
            "members/new",
            "teams",
            "assignment",
            "roster",
            "links",
            "invites",
        )
    },
    **{
        f"POST /groups/{{group}}/{page}": staff(422)
        for page in ("settings", "members/new", "teams", "assignment", "roster")
    },
    "POST /groups/{group}/archive undo=true": staff(303),
    "POST /groups/{group}/links": staff(200),
    "POST /groups/{group}/invites": staff(200),
    "POST /groups/{group}/invites/0/withdraw": staff(404),
    "GET /groups/{group}/member?name={mate}": staff(200),
    "POST /groups/{group}/member?name={mate}": staff(422),
    "POST /groups/{group}/member/shown-name?name={mate}": staff(303),
    "POST /groups/{group}/member/erase?name={mate}": staff(409),
    "POST /groups/{group}/member/drop?name=nobody": staff(404),
    "GET /groups/{group}/teams/{team}": staff(200),
    "POST /groups/{group}/teams/{team}": staff(422),
    "POST /groups/{group}/teams/0/delete": staff(404),
    "POST /groups/{group}/my-team/new": members(422),
    "POST /groups/{group}/my-team/join": members(422),
    "POST /groups/{group}/my-team/leave": members(403),
    "GET /users": admins(200),
    "POST /users": admins(422),
    "GET /user?name={mate}": admins(200),
    "POST /user?name={mate}": admins(422),
    "POST /user/erase?name={mate}": admins(409),
    "GET /roster": admins(200),
    "POST /roster": admins(422),
    "POST /links": admins(200),
    "GET /invites": admins(200),
    "POST /invites": admins(200),
    "POST /invites/0/withdraw": admins(404),
    "GET /tournaments/{lab}/entry": MEMBERS,
    "POST /tournaments/{lab}/entry": members(422),
    "POST /tournaments/{lab}/entry/pin bot=nobody": members(422),
    **{
        f"GET /tournaments/{{lab}}/{page}": staff(200)
        for page in ("marks", "marks/export", "extensions", "rulings", "change")
    },
    **{
        f"POST /tournaments/{{lab}}/{page}": staff(422)
        for page in ("marks/export", "extensions", "rulings", "rulings/late-work", "rulings/release")
    },
    "POST /tournaments/{lab}/marks": staff(303),
    "POST /tournaments/{lab}/change": staff(409),
    "POST /tournaments/{lab}/extensions/withdraw": staff(404),
    "POST /tournaments/{lab}/rulings/reinstate bot=nobody": staff(404),
    "POST /tournaments/{lab}/rulings/retry": staff(409),
}


@pytest.fixture(scope="module")
def scene(site):
    course = Course(site, "Red", "Red")
    (student, mate), lab = course.students, course.lab()
    course.hand_in(mate, lab)
    [team] = course.staff.get(f"{course.path}/teams").json()["items"]
    tokens = None, Course(site).staff.token, student.token, course.staff.token, site.admin.token
    visitors = [Visitor(site.url, token) for token in tokens]
    names = {"group": course.id, "lab": lab.id, "mate": mate.name, "team": team["id"]}
    return [(each, each.form_token()) for each in visitors], names, mate


@pytest.mark.parametrize("row", TABLE)
def test_each_visitor_gets_what_the_table_says_and_only_staff_learn_who_a_student_is(scene, row):
    visitors, names, mate = scene
    method, path, *fields = row.split()
    answers = [
        visitor.request(
            method,
            path.format_map(names),
            data={"form_token": token, **dict(each.split("=") for each in fields)}
            if method == "POST"
            else None,
        )
        for visitor, token in visitors
    ]
    assert tuple(answer.status_code for answer in answers) == TABLE[row]
    for answer in answers[:3]:
        assert mate.email not in answer.text
        assert mate.name not in answer.text or "{mate}" in path
