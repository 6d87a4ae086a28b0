from eights_service.store import logs
from tests.support.apps import problem
from tests.support.courses import Course, marks, with_own_token
from tests.support.jobs import Desk
from tests.support.ladders import play_pieces
from tests.support.tournaments import FIRST_MOVE, judge, ok, pairs

MARKING = {"scale": [[0, 10], [1, 20]], "missing": 0}


def played(course, cup):
    ok(cup.post("/start"))
    play_pieces(course.app)
    return cup.finish()


def test_a_team_shares_one_bot_one_entry_and_its_mark(app):
    course = Course(app, "Red", "Red", "")
    (ida, jon, kim), cup = course.students, course.lab(marking=MARKING, visibility="private")
    first, second = course.hand_in(ida, cup), course.hand_in(jon, cup)
    bot = first["name"]
    assert (second["name"], second["version"], second["team"]) == (bot, 2, "Red")
    assert (
        "a team may enter 1"
        in problem(
            jon.post("/v1/bots", json={"name": "own", "source": FIRST_MOVE, "tournament": cup.id}), 409
        )["detail"]
    )
    problem(kim.post("/v1/bots", json={"name": bot, "source": FIRST_MOVE}), 409)
    for part in ("logs", "faults", "versions/1/source"):
        assert [each.get(f"/v1/bots/{bot}/{part}").status_code for each in (jon, kim)] == [200, 403]
    assert [each["name"] for each in ok(jon.get("/v1/bots", params={"owner": jon.name}))["items"]] == [bot]

    score = f"{10 + 10 * played(course, cup)[bot]['win_rate']:.1f}"
    assert pairs(cup.read("/standings", jon)["items"]) == [(bot, 2)]
    assert marks(cup, "team", "score") == {
        ida.name: ("Red", score),
        jon.name: ("Red", score),
        kim.name: ("", "0"),
    }


def test_a_members_first_bot_is_the_teams_and_a_later_one_their_own(app):
    course = Course(app, "Red", "Red")
    ida, jon = course.students
    assert [course.hand_in(ida, name=name)["team"] for name in ("shared", "aside")] == ["Red", None]
    assert course.hand_in(jon, name="shared")["version"] == 2
    problem(jon.get("/v1/bots/aside/logs"), 403)


def test_students_form_teams_by_a_code_up_to_the_size(app):
    course = Course(app, "", "", "", team_size=2)
    ida, jon, kim = course.students
    problem(ida.post(f"{course.path}/teams", json={"name": "Red"}), 403)
    ok(course.staff.patch(course.path, json={"students_form_teams": True}))
    problem(ida.post(f"{course.path}/teams", json={"name": "Red", "members": [jon.name]}), 403)
    code = ok(ida.post(f"{course.path}/teams", json={"name": "Red"}), 201)["code"]
    assert ok(jon.get(f"{course.path}/teams"))["items"][0]["code"] is None
    problem(jon.post(f"{course.path}/my-team", json={"code": "guess"}), 422)

    cup = course.lab()
    bots = [course.hand_in(each, cup)["name"] for each in (ida, jon)]
    assert "a team has one" in problem(jon.post(f"{course.path}/my-team", json={"code": code}), 409)["detail"]
    ok(jon.delete(f"{cup.path}/entrants/{bots[1]}"), 204)
    ok(jon.post(f"{course.path}/my-team", json={"code": code.upper()}))
    assert "may have 2" in problem(kim.post(f"{course.path}/my-team", json={"code": code}), 409)["detail"]
    problem(course.staff.patch(course.path, json={"team_size": 1}), 409)

    ok(ida.delete(f"{course.path}/my-team"), 204)
    assert marks(cup, "bot") == {ida.name: ("",), jon.name: (bots[0],), kim.name: ("",)}
    problem(ida.get(f"/v1/bots/{bots[0]}/logs"), 403)
    assert course.hand_in(ida, cup)["name"] not in bots


def test_new_teams_leave_past_marks_alone_unless_staff_say_otherwise(app):
    course = Course(app, "Red", "Red", "", "")
    (ida, jon, kim, lee), cup = course.students, course.lab()
    bot = course.hand_in(ida, cup)["name"]
    played(course, cup)
    [red] = ok(course.staff.get(f"{course.path}/teams"))["items"]
    ok(course.staff.patch(f"{course.path}/teams/{red['id']}", json={"members": [jon.name, kim.name]}))
    assert list(marks(cup, "bot", "team").values())[:2] == [(bot, "Red")] * 2
    ok(course.change(lee, team="Red", past_marks=True))
    ok(course.staff.delete(f"{course.path}/teams/{red['id']}"), 204)
    assert marks(cup, "bot") == {ida.name: (bot,), jon.name: (bot,), kim.name: ("",), lee.name: (bot,)}


def test_a_bot_shared_in_one_group_is_not_entered_in_another(app):
    spring, autumn = Course(app, "Red", "Red"), Course(app)
    ida = spring.students[0]
    bot = spring.hand_in(ida, spring.lab())["name"]
    ok(autumn.send(f"name,email\n{ida.name},{ida.email}\n"))
    assert "another group" in problem(autumn.lab().join(with_own_token(app, ida), bot), 422)["detail"]


def reteam(course, *teams):
    rows = (f"{each.name},{each.email},{team}\n" for each, team in zip(course.students, teams, strict=True))
    ok(course.send("Name,Email,Team\n" + "".join(rows)))


def test_teams_that_swap_names_keep_their_own_bots(app):
    course = Course(app, "1", "1", "2", "2", "3")
    (ida, jon, kim, lee, max_), cup = course.students, course.lab()
    ours, theirs = (course.hand_in(each, cup)["name"] for each in (ida, kim))
    reteam(course, "2", "2", "3", "3", "1")
    assert list(marks(cup, "bot").values()) == [(ours,), (ours,), (theirs,), (theirs,), ("",)]
    source = f"/v1/bots/{ours}/versions/1/source"
    assert [each.get(source).status_code for each in (ida, jon, kim, lee, max_)] == [200, 200, 403, 403, 403]
    assert course.hand_in(jon)["name"] == ours
    assert course.hand_in(max_, cup)["name"] not in (ours, theirs)


def test_ones_own_row_in_a_private_tournament_is_the_one_that_is_marked(app):
    course = Course(app, "Red", "Red", "")
    (ida, jon, kim), cup = course.students, course.lab(visibility="private")
    course.hand_in(ida, cup)
    played(course, cup)

    def rows(part, key):
        return [len(cup.read(part, each)[key]) for each in (ida, jon, kim)]

    ok(course.change(jon, team="Blue"))
    ok(course.change(kim, team="Red"))
    assert rows("/standings", "items") == rows("", "entrants") == [1, 1, 0]
    ok(course.change(kim, past_marks=True))
    assert rows("/standings", "items") == [1, 1, 1]


def test_a_closed_entrys_results_and_logs_stay_with_those_who_are_marked_on_it(app):
    course = Course(app, "Red", "Red", "")
    (ida, jon, kim), cup = course.students, course.lab(visibility="private")
    bot = course.hand_in(ida, cup)["name"]
    played(course, cup)
    with app.ctx.db.transaction() as conn:
        [(version_id,)] = conn.execute(
            "SELECT version_id FROM entrants WHERE tournament_id = %s AND NOT baseline", [cup.id]
        )
        logs.add_log(conn, version_id, "in play", app.ctx.settings.limits, cup.id)
        logs.add_log(conn, version_id, "in admission", app.ctx.settings.limits)
    ok(course.change(jon, team="Blue"))
    ok(course.change(kim, team="Red"))

    def seen(path, key):
        return [[item[key] for item in ok(each.get(path))["items"]] for each in (ida, jon, kim)]

    assert seen(f"/v1/tournaments?bot={bot}", "id") == [[cup.id], [cup.id], []]
    assert seen(f"/v1/bots/{bot}/logs", "text") == [
        ["in admission", "in play"],
        ["in play"],
        ["in admission"],
    ]
    ok(jon.get(f"/v1/bots/{bot}/faults"))
    problem(jon.get(f"/v1/bots/{bot}/versions/1/source"), 403)


def test_a_teams_bot_goes_on_while_any_member_is_not_disabled(start_app):
    app = start_app()
    course = Course(app, "Red", "Red")
    (ida, jon), cup, desk = course.students, course.lab(marking=MARKING), Desk(app.ctx)
    bot = course.hand_in(ida, cup)["name"]

    def disable(student, disabled=True):
        ok(app.admin.patch(f"/v1/users/{student.name}", json={"disabled": disabled}))

    disable(ida)
    assert course.hand_in(jon, cup, verdict="checking")["name"] == bot
    disable(jon)
    assert desk.claim("play") is None
    disable(jon, False)
    assert desk.claim("play") is not None
    judge(app, bot, "ready")
    assert played(course, cup)[bot]["version"] == 2
    assert len(set(marks(cup, "status", "score").values())) == 1
    assert marks(cup, "status")[jon.name] == ("played",)
