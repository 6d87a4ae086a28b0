"""Leads a browser to every page, with the longest names on them.

The addresses come from the tables of who may open what, which have a row for each page.
"""

from urllib.parse import quote

from playwright.sync_api import expect

from eights_service.model.names import MAX_BOT_NAME
from tests.http.web.groups.test_doors import TABLE as FOR_GROUPS
from tests.http.web.test_access import TABLE
from tests.support.courses import Course
from tests.support.tournaments import FIRST_MOVE, later, ok
from tests.support.waiting import wait_until
from tests.support.work import RANDOM_BOT, admitted, finished, schedule

_SKIPPED = "/static/", "/downloads/", "/source", "/rounds/", "{private", "revise="
_LONG = "W" * 60


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("main").get_by_role("button", name=name).first.click()


def _paths(table, wanted):
    rows = (row for row, statuses in table.items() if row.startswith("GET") and wanted(statuses))
    return [row.split()[1] for row in rows if not any(part in row for part in _SKIPPED)]


def _visit(page, site, paths, names):
    for path in paths:
        page.goto(site.url + path.format_map(names))
        yield path, page


def as_a_guest(world, open_page):
    server = world.server
    page = open_page(server, "/")
    yield from _visit(page, server, ["/", "/submit", "/no/such/page", "/sign-up"], {})
    page.get_by_label("Invite code").fill("wrong")
    page.get_by_label("Name", exact=True).fill(world.new_name())
    press(page, "Sign up")
    yield "a refused sign-up", page
    page.get_by_label("Invite code").fill(world.invite["code"])
    press(page, "Sign up")
    yield "a new token", page
    page.goto(f"{server.url}/sign-in/link?code={world.new_link()}")
    yield "a sign-in link", page
    press(page, "Sign in")
    yield "a used link", page


def as_a_player(world, open_page):
    server, owner = world.server, world.owner
    longest = admitted(owner, "W" * MAX_BOT_NAME, source=RANDOM_BOT)
    names = {
        "longest": longest,
        "cup": schedule(world.admin, [longest], open=True, name="W" * 200),
        "ladder": schedule(world.admin, [longest, "greedy"], open=True, ladder=True, games_per_match=2),
        "knockout": schedule(owner, [longest, "greedy", "random"], format="knockout", games_per_match=2),
        "game": ok(owner.post("/v1/practice", json={"opponents": ["random"] * 7}), 201)["id"],
    }
    wait_until(lambda: world.admin.get(f"/v1/tournaments/{names['ladder']}?wait=10").json()["caught_up"])
    finished(world.admin, names["knockout"])
    page = open_page(server, "/", owner.token)
    yield from _visit(page, server, _paths(TABLE, lambda statuses: statuses[2] == 200), world)
    paths = [
        f"/tournaments/{{{each}}}{part}"
        for each in ("cup", "ladder", "knockout")
        for part in ("", "/projector")
    ]
    paths += ["/tournaments/{ladder}/history/greedy", "/bots/{longest}", "/play/{game}/replay"]
    yield from _visit(page, server, paths, names)
    page.goto(f"{server.url}/play/{names['game']}")
    page.get_by_label("Speed of the others").select_option("0")
    expect(page.locator("#practice")).to_have_attribute("aria-busy", "false")
    yield "/play/{game}", page


def as_an_admin(world, open_page):
    page, server = open_page(world.server, "/", world.admin.token), world.server
    yield from _visit(page, server, _paths(TABLE, lambda statuses: statuses[2:] == (403, 200)), world)
    paths = ["/groups", *_paths(FOR_GROUPS, lambda statuses: statuses[3:] == (403, 200))]
    yield from _visit(page, server, paths, {"mate": quote(world.school.student.name)})
    page.goto(f"{server.url}/schedule?name=Cup&open=true&allowed_kinds=house&expected_entrants=9")
    press(page, "Estimate")
    yield "an estimate", page


def in_a_course(world, open_page):
    server = world.server
    course = Course(server, _LONG, _LONG, "", name=_LONG, team_size=3, students_form_teams=True)
    (student, _, loner), lab = course.students, course.lab(name=_LONG, marking={"scale": [[0, 0], [1, 10]]})
    ok(student.post("/v1/bots", json={"source": FIRST_MOVE, "tournament": lab.id}), 201)
    ok(lab.post("/extensions", student=loner.name, deadline=later(days=9)))
    ok(course.send(f"Name,Email\n{_LONG},{_LONG}@example.edu\n"))
    [team] = ok(course.staff.get(f"{course.path}/teams"))["items"]
    names = {"group": course.id, "lab": lab.id, "mate": _LONG, "team": team["id"]}
    for_students = _paths(FOR_GROUPS, lambda statuses: statuses[2] == 200)
    for who, user, paths in ("student", student, for_students), ("loner", loner, for_students[1:]):
        for path, page in _visit(open_page(server, "/", user.token), server, paths, names):
            yield f"{path} as a {who}", page
    page = open_page(server, "/", course.staff.token)
    yield from _visit(page, server, _paths(FOR_GROUPS, lambda statuses: statuses[3] == 200), names)

    sheet = f"Name,Email,Mark\n{student.name},{student.email},\nNew {_LONG},new{_LONG}@example.edu,\n"
    file = {"name": "class.csv", "mimeType": "text/csv", "buffer": sheet.encode()}
    for part, buttons in (
        ("roster", ["Preview it", "Import"]),
        ("links", ["Make links"]),
        ("invites", ["Make a"]),
    ):
        page.goto(f"{server.url}/groups/{course.id}/{part}")
        if part == "roster":
            page.locator("[type=file]").set_input_files(file)
        for button in buttons:
            press(page, button)
            yield f"{part} after '{button}'", page

    ok(lab.post("/start"))
    wait_until(lambda: lab.read("?wait=1")["progress"]["games_done"] == 4)
    paths = [f"/tournaments/{{lab}}{part}" for part in ("", "/rulings", "/marks", "/marks/export")]
    for path, _ in _visit(page, server, paths, names):
        yield f"{path} once played", page
    page.locator("[type=file]").set_input_files(file)
    press(page, "Go on")
    yield "an export's columns", page
    page.get_by_label("The column to fill").select_option(label="Mark")
    press(page, "Check the rows")
    yield "an export's rows", page


TOURS = as_a_guest, as_a_player, as_an_admin, in_a_course
