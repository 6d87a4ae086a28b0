import pytest

from eights.verification import verify
from tests.support.apps import problem
from tests.support.clients import HttpClient
from tests.support.courses import LAB, Course, marks, with_own_token
from tests.support.ladders import play_pieces
from tests.support.pages import Visitor
from tests.support.results import published
from tests.support.tournaments import HOUSE, Cup, ok, propose, ready


def test_a_member_is_added_changed_and_dropped(app):
    course = Course(app)
    new = {"name": "Ida Mispelt", "email": "ida@example.edu", "ids": {"student_id": "0071"}}
    added = course.staff.post(f"{course.path}/members", json=new)
    ida = HttpClient(app.url, ok(added, 201)["token"], "Ida Mispelt")
    assert new.items() <= ok(course.staff.get(added.headers["Location"])).items()
    problem(course.staff.post(f"{course.path}/members", json=new), 409)

    ok(course.change(ida, name="Ida A/L Spelt", email="spelt@example.edu", team="Red"))
    me = ok(ida.get("/v1/me"))
    assert (me["name"], me["email"], me["groups"][0]["team"]) == ("Ida A/L Spelt", "spelt@example.edu", "Red")

    cup = course.lab()
    course.hand_in(ida, cup)
    ok(course.staff.delete(f"{course.path}/members/Ida A/L Spelt"), 204)
    assert (cup.read()["entrants"], cup.gradebook(), ok(ida.get("/v1/groups"))["items"]) == ([], [], [])
    problem(ida.get(cup.path), 404)
    assert ok(course.send("name,student id\nIda A/L Spelt,0071\n"))["items"][0]["changes"] == ["joined"]


def test_two_members_never_share_an_id_and_staff_keep_their_own_place(app):
    course = Course(app, "", "")
    one, two = course.students
    for change in ({"ids": {"student_id": two.student_id}}, {"email": two.email}, {"name": two.name}):
        problem(course.change(one, **change), 409)
    problem(course.change(course.staff, role="student"), 409)
    problem(course.staff.delete(f"{course.path}/members/{course.staff.name}"), 409)


def test_an_invite_leads_newcomers_and_present_users_into_the_group(app):
    course, player = Course(app, ""), app.player()
    invite = ok(course.staff.post("/v1/invites", json={"group": course.id}), 201)
    twin = ok(
        app.anonymous.post("/v1/signup", json={"code": invite["code"], "name": course.students[0].name}), 201
    )
    assert ok(HttpClient(app.url, twin["token"]).get("/v1/me"))["private"]
    for _ in range(2):
        assert ok(player.post("/v1/me/groups", json={"code": invite["code"]}))["groups"][0]["id"] == course.id
    assert {twin["name"], player.name} < course.members().keys()
    assert [each["uses"] for each in ok(course.staff.get(f"/v1/invites?group={course.id}"))["items"]] == [2]
    ok(course.staff.delete(f"{course.path}/members/{player.name}"), 204)
    assert "dropped" in problem(player.post("/v1/me/groups", json={"code": invite["code"]}), 403)["detail"]


def test_an_archived_group_keeps_its_marks_and_takes_nothing_new(app):
    course = Course(app, "")
    [student], cup = course.students, course.lab()
    bot = course.hand_in(student)["name"]
    code = ok(course.staff.post("/v1/invites", json={"group": course.id}), 201)["code"]
    ok(course.staff.patch(course.path, json={"archived": True}))
    problem(course.send("name\nLate\n"), 409)
    problem(propose(course.staff, group=course.id, **LAB), 409)
    problem(cup.join(student, bot), 403)
    problem(app.anonymous.post("/v1/signup", json={"code": code, "name": "Late"}), 403)
    assert list(marks(cup)) == [student.name]
    ok(course.staff.patch(course.path, json={"archived": False}))
    ok(cup.join(student, bot), 201)


def takeovers(course, name):
    """The status of each way in which the group's staff could come to act as someone."""
    staff = course.staff
    [link] = ok(staff.post(f"{course.path}/links", json={"members": [name]}))["items"]
    [renewed] = ok(course.send(f"name\n{name}\n", renew_tokens=True))["items"]
    return {
        "link": bool(link["link"]),
        "roster": bool(renewed["token"]),
        "token": staff.post(f"/v1/users/{name}/token").ok,
        "member's email": staff.patch(
            f"{course.path}/members/{name}", json={"email": f"a{course.id}@x.org"}
        ).ok,
        "user's email": staff.patch(f"/v1/users/{name}", json={"email": f"b{course.id}@x.org"}).ok,
        "name": staff.patch(f"/v1/users/{name}", json={"name": name.upper()}).ok,
        "erasing": staff.delete(f"/v1/users/{name}").ok,
    }


def test_staff_may_act_for_an_account_that_is_only_in_their_group(app):
    course = Course(app, "")
    assert set(takeovers(course, course.students[0].name).values()) == {True}


@pytest.mark.parametrize("rights", ["admin", "player", "student", "staff", "dropped", "hackathon"])
def test_staff_cannot_take_over_an_account_with_rights_elsewhere(app, rights):
    course, other = Course(app), Course(app, "")
    victim = other.staff if rights == "staff" else other.students[0]
    if rights in ("admin", "hackathon"):
        [victim] = course.enrol("Student", [""])
    if rights == "admin":
        ok(app.admin.patch(f"/v1/users/{victim.name}", json={"role": "admin"}))
    if rights == "hackathon":
        course.hand_in(victim, Cup(app.admin, open=True))
    if rights == "dropped":
        ok(other.staff.delete(f"{other.path}/members/{victim.name}"), 204)
    if rights == "player":
        victim = app.player()
        victim.email, victim.student_id = f"{victim.name}@example.edu", "0555"
        ok(app.admin.patch(f"/v1/users/{victim.name}", json={"email": victim.email}))

    ok(course.send(f"name,email,student id\n{victim.name},{victim.email},{victim.student_id}\n"))
    assert set(takeovers(course, victim.name).values()) == {False}
    ok(course.send(f"name,email,student id\n{victim.name} Jr,mine@example.edu,{victim.student_id}\n"))
    me = ok(app.admin.get(f"/v1/users/{victim.name}"))
    assert (me["name"], me["email"]) == (victim.name, victim.email)


@pytest.mark.parametrize("way", ["admin", "roster", "member"])
def test_a_token_that_other_staff_were_shown_ends_with_a_promotion(app, way):
    old, new = Course(app, "", "", "", ""), Course(app)
    listed, renewed, linked, safe = old.students

    def token_from(answer):
        return HttpClient(app.url, ok(answer)["token"])

    ok(app.admin.post(f"/v1/users/{linked.name}/token"))
    [link] = ok(old.staff.post(f"{old.path}/links", json={"members": [linked.name]}))["items"]
    clients = [
        listed,
        token_from(token_from(old.staff.post(f"/v1/users/{renewed.name}/token")).post("/v1/me/token")),
        token_from(app.anonymous.post("/v1/links/use", json={"code": link["link"].partition("code=")[2]})),
        token_from(app.admin.post(f"/v1/users/{safe.name}/token")),
    ]
    for person, client in zip(old.students, clients, strict=True):
        row = f"name,email,role\n{person.name},{person.email},"
        ok(new.send(f"{row}student\n"))
        groups = [each["id"] for each in ok(client.get("/v1/me"))["groups"]]
        assert groups == ([old.id, new.id] if person is safe else [old.id])
        if way == "admin":
            ok(app.admin.patch(f"/v1/users/{person.name}", json={"role": "admin"}))
        else:
            ok(new.send(f"{row}teacher\n") if way == "roster" else new.change(person, role="staff"))
    assert [each.get("/v1/me").status_code for each in clients] == [401, 401, 401, 200]


def test_a_token_that_staff_were_shown_opens_only_their_groups(app):
    old, new = Course(app, ""), Course(app)
    [student], cup, browser = old.students, new.lab(), Visitor(app.url)
    browser.send_form("/sign-in", token=student.token)
    invite = {"code": ok(new.staff.post("/v1/invites", json={"group": new.id}), 201)["code"]}
    assert "handed out your token" in problem(student.post("/v1/me/groups", json=invite), 403)["detail"]
    assert student.name not in new.members()

    ok(new.send(f"name,email\n{student.name},{student.email}\n"))
    problem(student.post("/v1/me/groups", json=invite), 403)
    problem(student.get(cup.path), 404)
    assert [browser.get(f"/groups/{each.id}").status_code for each in (old, new)] == [200, 404]
    assert [each.members()[student.name]["signed_in"] for each in (old, new)] == [True, False]

    ok(new.send(f"name,email,role\n{old.staff.name},{old.staff.email},teacher\n"))
    ok(student.get(cup.path))
    ok(new.change(old.staff, role="student"))
    problem(student.get(cup.path), 404)


def test_a_token_that_staff_were_shown_ends_when_its_account_leaves_the_groups(app):
    [student] = Course(app, "").students
    ok(app.admin.patch(f"/v1/users/{student.name}", json={"private": False}))
    problem(student.get("/v1/me"), 401)


def test_a_link_of_ones_own_does_not_clear_a_token_that_others_were_shown(app):
    course = Course(app)
    [assistant] = course.enrol("Teacher", [""])
    [link] = ok(assistant.post(f"{course.path}/links", json={"members": [assistant.name]}))["items"]
    token = ok(app.anonymous.post("/v1/links/use", json={"code": link["link"].partition("code=")[2]}))[
        "token"
    ]
    ok(app.admin.patch(f"/v1/users/{assistant.name}", json={"role": "admin"}))
    problem(HttpClient(app.url, token).get("/v1/me"), 401)


def test_staff_have_an_admins_limits_in_their_group_and_no_rights_outside_it(start_app):
    app = start_app(max_games_per_player_tournament=100, max_running_tournaments_per_player=1)
    course, other = Course(app, ""), Course(app, "")
    staff, large = course.staff, {"entrants": HOUSE, "games_per_match": 1000}
    for _ in range(2):
        ok(propose(staff, group=course.id, **large), 201)
    problem(propose(staff, **large), 422)
    problem(propose(staff, open=True), 403)
    problem(propose(staff, group=other.id, entrants=HOUSE), 422)
    problem(propose(course.students[0], group=course.id, entrants=HOUSE), 403)
    problem(course.lab().change(group=None), 422)
    for refused in (
        staff.post("/v1/groups", json={"name": "Mine"}),
        staff.get("/v1/users"),
        staff.post("/v1/invites", json={}),
        staff.get("/v1/invites"),
        staff.patch(f"/v1/users/{course.students[0].name}", json={"role": "admin"}),
        staff.get(f"{Cup(app.admin, open=True).path}/gradebook.csv"),
    ):
        problem(refused, 403)


def test_listing_someone_gives_staff_no_way_to_their_other_work(app):
    course, other = Course(app), Course(app, "")
    [student] = other.students
    theirs = [other.hand_in(student, other.lab())["name"], ready(app, student)]
    ok(course.send(f"name,email\n{student.name},{student.email}\n"))
    cup = course.lab()
    for bot in theirs:
        problem(cup.join(course.staff, bot), 422)
        problem(course.staff.get(f"/v1/bots/{bot}/versions/1/source"), 404)
    assert course.members()[student.name]["ids"] == {}
    assert course.hand_in(with_own_token(app, student), cup)["name"] not in theirs


def test_erasing_a_user_leaves_no_trace_and_the_others_results_stand(start_app):
    app = start_app()
    course = Course(app, "", "")
    gone, stays = course.students
    source = "SECRET = 1\ndef play(view):\n    print('Secret')\n    return view.legal_moves[0]\n"
    own = course.hand_in(gone, name=gone.name.replace(" ", "-"), source=source, note="Secret")["name"]
    kept = course.hand_in(stays)["name"]
    Cup(gone, name="Secret", entrants=[own, "greedy"], games_per_match=2)
    cup = Cup(course.staff, name=f"{own} v {kept}", group=course.id, entrants=[own, kept], games_per_match=4)
    assert "still needed" in problem(app.admin.delete(f"/v1/users/{gone.name}"), 409)["detail"]
    play_pieces(app)
    before = cup.finish()[kept]

    ok(app.admin.delete(f"/v1/users/{gone.name}"), 204)
    assert cup.finish()[kept] == before
    assert "erased" in problem(cup.post("/redeals", bot=kept, reason="Again"), 409)["detail"]
    problem(gone.get("/v1/me"), 401)
    tables = app.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    stored = str([app.sql(f"SELECT * FROM {table}") for (table,) in tables]).lower()
    for trace in (*gone.name.split(), gone.email, gone.student_id, "secret"):
        assert trace.lower() not in stored
    assert ok(course.send(f"name,email\n{gone.name},{gone.email}\n"))["items"][0]["status"] == "new"


def test_the_servers_own_admin_keeps_its_name_and_account(app):
    other = HttpClient(
        app.url, ok(app.admin.post("/v1/users", json={"name": "Second", "role": "admin"}), 201)["token"]
    )
    ok(other.patch("/v1/users/admin", json={"name": "Admin"}))
    problem(other.patch("/v1/users/admin", json={"name": "root"}), 409)
    problem(other.delete("/v1/users/admin"), 409)


def test_a_tournament_still_verifies_once_the_author_of_a_default_name_is_erased(app):
    course = Course(app, "", "")
    bots = [course.hand_in(each)["name"] for each in course.students]
    cup = Cup(course.staff, group=course.id, entrants=bots, games_per_match=4)
    play_pieces(app)
    ok(course.staff.delete(f"/v1/users/{course.students[0].name}"), 204)
    assert verify(**published(app.admin, cup.id)).games == 4


def test_no_two_accounts_come_to_share_an_email(app):
    course, [outsider] = Course(app, ""), Course(app, "").students
    [student] = course.students
    problem(app.admin.post("/v1/users", json={"name": "Another", "email": outsider.email}), 409)
    ok(app.admin.patch(f"/v1/users/{outsider.name}", json={"ids": {}}))
    ok(course.send(f"name,email,student id\n{student.name},{outsider.email},{student.student_id}\n"))
    assert ok(student.get("/v1/me"))["email"] == student.email
