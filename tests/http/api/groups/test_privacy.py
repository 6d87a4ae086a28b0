"""One course that has played, read through every route and page by everyone."""

import re
from types import SimpleNamespace

import pytest

from tests.support.apps import problem
from tests.support.courses import Course
from tests.support.ladders import play_pieces
from tests.support.pages import Visitor
from tests.support.tournaments import FIRST_MOVE, Cup, ok

OUTSIDERS = ("guest", "player", "other student", "other staff", "dropped")


@pytest.fixture(scope="module")
def world(app):
    course, other = Course(app, "", "", "", "Red"), Course(app, "")
    ida, classmate, dropped, in_team = course.students
    cup = course.lab(name="Xyzzy lab")
    bot = course.hand_in(ida, cup, note="Xyzzy note", source=f"# Xyzzy source\n{FIRST_MOVE}")
    for each in (classmate, dropped, in_team):
        course.hand_in(each, cup)
    practice = Cup(ida, name="Xyzzy practice", entrants=[bot["name"], "greedy"], games_per_match=2)
    ok(cup.post("/start"))
    play_pieces(app)
    ok(course.staff.delete(f"{course.path}/members/{dropped.name}"), 204)
    ok(ida.patch("/v1/me", json={"display_name": "Xyzzy alias"}))
    clients = dict(
        zip(OUTSIDERS, (app.anonymous, app.player(), *other.students, other.staff, dropped), strict=True)
    )
    return SimpleNamespace(
        app=app,
        course=course,
        cup=cup,
        practice=practice,
        ida=ida,
        bot=bot,
        match=cup.matches(f"&bot={bot['name']}")[0]["id"],
        team=ok(course.staff.get(f"{course.path}/teams"))["items"][0]["id"],
        invite=ok(course.staff.post("/v1/invites", json={"group": course.id}), 201)["id"],
        clients=clients | {"classmate": classmate},
    )


def requests_of(world, tournament):
    """Every route and page of the server, with the course's own things in its path."""
    values = {
        "groups": world.course.id,
        "tournaments": tournament.id,
        "bots": world.bot["name"],
        "matches": world.match,
        "games": f"{world.match}-0",
        "teams": world.team,
        "invites": world.invite,
        "entrants": world.bot["name"],
        "disqualifications": world.bot["name"],
        **dict.fromkeys(("users", "members", "extensions", "releases"), world.ida.name),
    }
    for rule in world.app.flask.url_map.iter_rules():
        path = re.sub(r"(\w+)/<[^>]+>", lambda found: f"{found[1]}/{values.get(found[1], 1)}", rule.rule)
        for file in ("gradebook.csv", "sources.zip", "games.jsonl", "standings.csv") if "<" in path else [""]:
            for method in rule.methods - {"HEAD", "OPTIONS"}:
                about_the_course = any(re.search(rf"/{kind}/<", rule.rule) for kind in values)
                yield method, re.sub("<[^>]+>", file, path), about_the_course


def everything_read_by(world, client):
    """The answers to every GET, by path, each with whether the path names something of the course's."""
    browser = Visitor(world.app.url, client.token)
    paths = {
        path: named
        for tournament in (world.cup, world.practice)
        for method, path, named in requests_of(world, tournament)
        if method == "GET" and not path.startswith(("/docs", "/static", "/openapi"))
    }
    return {
        path: ((client if path.startswith("/v1") else browser).get(path), named)
        for path, named in paths.items()
    }


def traces_in(answer, path, traces):
    """Those that the answer shows, though its path did not give them."""
    # The digits of a measured time can spell a student's id.
    text = re.sub(r"\d\.\d+", "", answer.text) if path == "/metrics" else answer.text
    return [each for each in traces if each.lower() in text.lower() and each not in path]


@pytest.mark.parametrize("who", OUTSIDERS)
def test_an_outsider_reads_nothing_of_the_course(world, who):
    ida = world.ida
    traces = [
        *ida.name.split(),
        ida.email,
        ida.student_id,
        world.bot["name"],
        "Xyzzy ",
        world.cup.id,
        world.course.id,
    ]
    answers = everything_read_by(world, world.clients[who])
    assert len(answers) > 60
    assert [path for path, (answer, named) in answers.items() if named and answer.status_code == 200] == []
    assert {
        path: found for path, (answer, _) in answers.items() if (found := traces_in(answer, path, traces))
    } == {}


def test_a_classmate_reads_the_chosen_name_and_never_the_real_one(world):
    ida, classmate = world.ida, world.clients["classmate"]
    traces = [*ida.name.split(), ida.email, ida.student_id, "Xyzzy note", "Xyzzy practice", "Xyzzy source"]
    answers = everything_read_by(world, classmate)
    assert {
        path: found for path, (answer, _) in answers.items() if (found := traces_in(answer, path, traces))
    } == {}
    for path in (world.cup.path, f"/v1/bots/{world.bot['name']}"):
        assert "Xyzzy alias" in answers[path][0].text
    by_owner = [
        ok(classmate.get("/v1/bots", params={"owner": name}))["items"] for name in (ida.name, "Xyzzy alias")
    ]
    assert [len(found) for found in by_owner] == [0, 1]
    problem(classmate.patch("/v1/me", json={"display_name": "xyzzy ALIAS"}), 409)


@pytest.mark.parametrize("who", [*OUTSIDERS, "classmate"])
def test_nobody_but_staff_changes_anything_of_the_course(world, who):
    name, bot = world.ida.name, world.bot["name"]
    bodies = [
        {},
        {"name": "Mine"},
        {"bot": bot},
        {"bot": bot, "reason": "Why not"},
        {"student": name},
        {"student": name, "deadline": "2999-01-01T00:00:00Z"},
    ]
    for method, path, named in requests_of(world, world.cup):
        if named and method != "GET" and path.startswith("/v1"):
            sent = [{"json": body} for body in bodies] if method != "DELETE" else [{}]
            if path.endswith(("/roster", "/gradebook")):
                sent = [
                    {"data": b"name,mark\nNew,\n", "params": {"column": "mark"} if "grade" in path else {}}
                ]
            statuses = {world.clients[who].request(method, path, **each).status_code for each in sent}
            closed = {409} if who == "classmate" and path.endswith("/entrants") else set()
            assert statuses <= {401, 403, 404, 422, *closed}, (method, path)


def test_staff_and_the_student_see_the_real_name(world):
    for client in (world.course.staff, world.ida, world.app.admin):
        assert world.ida.name in [each["owner"] for each in world.cup.read(by=client)["entrants"]]
        assert ok(client.get(f"/v1/bots/{world.bot['name']}"))["owner"] == world.ida.name


def test_staff_read_what_was_entered_and_nothing_else(world):
    app, staff, bot = world.app, world.course.staff, world.bot["name"]
    world.course.hand_in(world.ida, note="Afterwards")
    aside = world.course.hand_in(world.ida, name="aside")["name"]
    app.sql(
        """INSERT INTO logs (bot_id, version_id, tournament_id, text)
           SELECT b.id, v.id, t, concat(t, '@', number) FROM bots b JOIN versions v ON v.bot_id = b.id,
               unnest(ARRAY[%s, %s, NULL]) t WHERE b.name = %s AND (t IS NULL OR number = 1)""",
        *(world.cup.id, world.practice.id, bot),
    )
    assert {each["text"] for each in ok(staff.get(f"/v1/bots/{bot}/logs"))["items"]} == {
        f"{world.cup.id}@1",
        "@1",
    }
    assert len(ok(world.ida.get(f"/v1/bots/{bot}/logs"))["items"]) == 4
    sources = (f"{bot}/versions/1", f"{bot}/versions/2", f"{aside}/versions/1")
    assert [staff.get(f"/v1/bots/{each}/source").status_code for each in sources] == [200, 403, 403]
    assert [each["note"] for each in ok(staff.get(f"/v1/bots/{bot}/versions"))["items"]] == [
        "Xyzzy note",
        None,
    ]
    assert staff.get(f"{world.cup.path}/sources.zip").ok
    problem(staff.delete(f"/v1/bots/{bot}"), 403)
    problem(staff.get(world.practice.path), 404)
    ok(world.cup.post("/disqualifications", bot=bot, reason="Copied"), 201)
    ok(world.cup.reinstate(bot), 204)
