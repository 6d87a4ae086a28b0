import json

import pytest

from eights.verification import verify
from tests.support.apps import problem
from tests.support.courses import Course, marks
from tests.support.ladders import play_pieces
from tests.support.pages import Visitor
from tests.support.results import published
from tests.support.tournaments import later, ok

FLAT = {"scale": [[0.5, 10]], "missing": 0}


def extend(cup, **whom):
    return cup.post("/extensions", deadline=later(days=9), **whom)


def let_pass(app, cup):
    app.sql("UPDATE extensions SET deadline = clock_timestamp() WHERE tournament_id = %s", cup.id)
    play_pieces(app)


def start(app, cup):
    ok(cup.post("/start"))
    play_pieces(app)


def add_log(app, cup, bot):
    query = """INSERT INTO logs (bot_id, version_id, tournament_id, text)
               SELECT b.id, v.id, %s, 'my hand'
               FROM bots b JOIN versions v ON v.bot_id = b.id WHERE b.name = %s"""
    app.sql(query, cup.id, bot)


def test_an_entry_plays_at_its_own_deadline_and_nobody_sees_the_cards_until_then(app):
    course = Course(app, "", "Red", "Red", "", "")
    (prompt, ida, jon, unentered, idle), cup = course.students, course.lab(marking=FLAT)
    early = course.hand_in(prompt, cup)["name"]
    course.hand_in(ida, cup)
    assert len(ok(extend(cup, team="red"))["items"]) == 2
    ok(extend(cup, student=unentered.name))
    start(app, cup)
    add_log(app, cup, early)

    waiting = cup.read(by=prompt)
    assert (waiting["status"], waiting["seed"], "extension" in waiting["reason"]) == ("running", None, True)
    assert list(marks(cup, "status", "score").values()) == [
        *[("played", "10.0"), ("entered", ""), ("entered", ""), ("not entered", ""), ("not entered", "0")]
    ]
    [match] = cup.matches()
    cards = [f"/v1/games/{match['id']}-0/replay", f"{cup.path}/games.jsonl", f"{cup.path}/rounds.csv"]
    assert [prompt.get(path).status_code for path in cards] == [404, 403, 403]
    assert [len(ok(each.get(f"/v1/bots/{early}/logs"))["items"]) for each in (prompt, course.staff)] == [0, 1]
    assert [len(cup.read("/extensions", each)["items"]) for each in (prompt, jon, course.staff)] == [0, 1, 3]

    assert course.hand_in(jon)["plays_in"][0]["tournament"] == cup.id
    course.hand_in(unentered, cup)
    assert "closed" in problem(cup.join(idle, course.hand_in(idle)["name"]), 409)["detail"]
    app.sql("UPDATE extensions SET deadline = clock_timestamp() WHERE tournament_id = %s", cup.id)
    assert course.hand_in(jon)["plays_in"] == []
    play_pieces(app)

    cup.finish()
    assert list(marks(cup, "version", "late", "games", "score").values())[:4] == [
        (version, "no", "4", "10.0") for version in "1221"
    ]
    assert [prompt.get(path).status_code for path in cards] == [200] * 3
    assert len(ok(prompt.get(f"/v1/bots/{early}/logs"))["items"]) == 1


def test_an_extension_after_the_end_replaces_what_was_played(app):
    course = Course(app, "", "")
    (ida, jon), cup = course.students, course.lab()
    bots = [course.hand_in(each, cup)["name"] for each in (ida, jon)]
    start(app, cup)
    before = cup.finish()
    for each in (ida, jon):
        ok(extend(cup, student=each.name))
    assert cup.read(by=ida)["seed"] is None
    course.hand_in(ida, verdict="checking")
    let_pass(app, cup)
    assert cup.read()["status"] == "running"
    app.sql("UPDATE versions SET status = 'ready' WHERE status = 'checking'")
    play_pieces(app)

    after = cup.finish()
    assert (after[bots[0]]["version"], after[bots[1]]["wins"], len(after)) == (2, before[bots[1]]["wins"], 2)
    assert [each["counts"] for each in cup.matches()].count(False) == 1
    assert verify(**published(app.admin, cup.id)).games == 3 * 4


def test_the_only_entrant_may_have_an_extension_and_a_withdrawn_one_counts_for_nothing(app):
    course = Course(app, "")
    [ida], cup = course.students, course.lab()
    bot = course.hand_in(ida, cup)["name"]
    ok(extend(cup, student=ida.name))
    start(app, cup)
    course.hand_in(ida)
    ok(course.staff.delete(f"{cup.path}/extensions/{ida.name}"), 204)
    play_pieces(app)
    assert (cup.finish()[bot]["version"], cup.read("/extensions")["items"]) == (1, [])


@pytest.mark.parametrize(
    ("terms", "days", "status"),
    [({}, 3, 422), ({"ladder": True}, 9, 409), ({"format": "round_robin", "baselines": []}, 9, 409)],
)
def test_an_extension_is_a_later_deadline_in_a_plain_gauntlet(app, terms, days, status):
    course = Course(app, "")
    problem(
        course.lab(**terms).post("/extensions", student=course.students[0].name, deadline=later(days=days)),
        status,
    )


def test_released_games_are_only_the_students_own(app):
    course = Course(app, "", "")
    (ida, jon), cup = course.students, course.lab(visibility="private")
    bots = [course.hand_in(each, cup)["name"] for each in (ida, jon)]
    start(app, cup)
    own, other = (cup.matches(f"&bot={bot}")[0]["id"] for bot in bots)

    def seen(student):
        return [student.get(f"/v1/games/{match}-0/replay").status_code for match in (own, other)]

    problem(cup.post("/releases", ida, student=ida.name), 403)
    ok(cup.post("/releases", student=ida.name))
    assert (seen(ida), seen(jon)) == ([200, 404], [404, 404])
    page = cup.path.removeprefix("/v1")
    assert [f"{page}/matches" in Visitor(app.url, each.token).get(page).text for each in (ida, jon)] == [
        True,
        False,
    ]
    assert [each["id"] for each in cup.read("/matches", ida)["items"]] == [own]
    assert cup.read(f"/matches?bot={bots[1]}", ida)["items"] == []
    assert {json.loads(line)["match"] for line in ida.get(f"{cup.path}/games.jsonl").iter_lines()} == {own}
    assert (cup.read(by=ida)["seed"], ida.get(f"{cup.path}/crosstable").status_code) == (None, 403)

    ok(extend(cup, student=jon.name))
    assert seen(ida) == [404, 404]
    let_pass(app, cup)
    assert seen(ida) == [200, 404]
    ok(course.staff.delete(f"{cup.path}/releases/{ida.name}"), 204)
    assert course.staff.delete(f"{cup.path}/releases/nobody").status_code == 404
    assert seen(ida) == [404, 404]


def paired_anew(app, *teams):
    """A finished lab of the pairs Red and Blue and one who did not enter, who are now in these teams."""
    course = Course(app, "Red", "Red", "Blue", "Blue", "")
    cup = course.lab()
    bots = [course.hand_in(each, cup)["name"] for each in course.students[:4:2]]
    start(app, cup)
    cup.finish()
    rows = (f"{each.name},{each.email},{team}\n" for each, team in zip(course.students, teams, strict=True))
    ok(course.send("Name,Email,Team\n" + "".join(rows)))
    return course, cup, bots


@pytest.mark.parametrize("by_team", [False, True])
def test_an_extension_is_for_the_team_that_made_the_entry(app, by_team):
    course, cup, (red, blue) = paired_anew(app, "Red", "Blue", "Red", "Blue", "")
    ida, jon, _, lee, _ = course.students
    granted = ok(extend(cup, **({"team": "Red"} if by_team else {"student": ida.name})))["items"]
    assert granted == cup.read("/extensions")["items"]
    assert {(each["student"], each["team"]) for each in granted} == {(ida.name, "Red"), (jon.name, "Red")}
    course.hand_in(ida, name=red)
    assert course.hand_in(lee, name=blue)["plays_in"] == []
    let_pass(app, cup)
    cup.finish()
    expected = [(red, "2", "1")] * 2 + [(blue, "1", "1")] * 2 + [("", "", "0")]
    assert list(marks(cup, "bot", "version", "entries").values()) == expected


def test_late_work_is_credited_to_the_teams_of_its_time(app):
    course, cup, (red, _) = paired_anew(app, "One", "Two", "One", "Two", "Two")
    ida, jon, _, _, max_ = course.students
    for student, bot in ((ida, red), (jon, f"again-{cup.id}"), (max_, f"first-{cup.id}")):
        version = course.hand_in(student, name=bot)["version"]
        ok(cup.join(course.staff, f"{bot}@{version}"), 201)
    assert list(marks(cup, "entries").values()) == [("3",), ("3",), ("1",), ("1",), ("1",)]


def test_students_cannot_pass_an_extension_on_by_changing_teams(app):
    course = Course(app, "", "Red", students_form_teams=True, team_size=2)
    (ida, jon), cup = course.students, course.lab()
    ok(extend(cup, student=jon.name))
    code = ok(jon.get(f"{course.path}/teams"))["items"][0]["code"]
    mine = f"{course.path}/my-team"
    ok(ida.post(mine, json={"code": code}))
    ok(ida.delete(mine), 204)
    course.hand_in(ida, cup)
    start(app, cup)
    for refused in (
        ida.post(mine, json={"code": code}),
        ida.post(f"{course.path}/teams", json={"name": "Blue"}),
        jon.delete(mine),
    ):
        assert "extension" in problem(refused, 409)["detail"]
    let_pass(app, cup)
    ok(ida.post(mine, json={"code": code}))


def test_a_name_in_another_order_than_the_lists_is_answered_with_the_lists(app):
    course = Course(app)
    ok(course.send('name\n"Turned, Tia"\n'))
    assert "mean 'Turned, Tia'?" in problem(extend(course.lab(), student="Tia Turned"), 422)["detail"]
