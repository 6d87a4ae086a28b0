"""One private class, played once on a real server and then looked at from every side."""

import io
import zipfile
from hashlib import sha256
from types import SimpleNamespace

import pytest

from tests.support.apps import problem
from tests.support.receivers import receiving
from tests.support.tournaments import FIRST_MOVE, HOUSE, Cup, later, ok, pairs, submit

HELPER = "def first(moves):\n    return moves[0]  # café\n"
MAIN = "from helper import first\n\ndef play(view):\n    return first(view.legal_moves)\n"


def zipped():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("work/bot.py", MAIN)
        archive.writestr("work/helper.py", HELPER.encode("utf-16"))
    return content.getvalue()


@pytest.fixture(scope="module")
def course(server):
    cup = Cup(
        server.admin,
        format="gauntlet",
        baselines=["greedy"],
        games_per_match=10,
        open=True,
        starts_at=later(days=7),
        visibility="private",
    )
    ada, bo, cy, idle = map(server.player, ["Ada Ñandú", "=Bo/..x", "Cy Broken", "Di Idle"])
    submit(ada, "class-ada", tournament=cup.id)
    submit(ada, "class-ada", source="def play(view:\n")
    form = {"name": "class-bo", "tournament": cup.id}
    ok(bo.post("/v1/bots", data=form, files={"file": ("work.zip", zipped())}), 201)
    submit(cy, "class-cy", source="answer = 42\n", tournament=cup.id)
    problem(server.admin.get(f"{cup.path}/sources.zip"), 409)
    ok(cup.post("/start"))
    cup.finish()
    ok(cup.post("/redeals", bot="class-bo", reason="A private matter."), 201)
    return SimpleNamespace(cup=cup, rows=cup.finish(), ada=ada, bo=bo, idle=idle)


def test_the_gradebook_has_a_row_for_each_player_even_with_nothing_submitted(server, course):
    book = course.cup.gradebook()

    rows = {row["player"]: row for row in book}
    assert len(rows) == len(book)
    assert "admin" not in rows
    ada = rows["Ada Ñandú"]
    assert (ada["status"], ada["bot"], ada["version"], ada["games"]) == ("played", "class-ada", "1", "10")
    assert ada["sha256"] == sha256(FIRST_MOVE.encode()).hexdigest()
    assert float(ada["win_rate"]) == course.rows["class-ada"]["win_rate"]
    versions = ok(course.ada.get("/v1/bots/class-ada/versions"))["items"]
    assert ada["submitted_at"] == min(version["submitted_at"] for version in versions)[:19] + "Z"
    assert (rows["Cy Broken"]["status"], rows["Cy Broken"]["win_rate"]) == ("excluded", "")
    assert "rejected" in rows["Cy Broken"]["reason"]
    assert (rows["Di Idle"]["status"], rows["Di Idle"]["bot"]) == ("not entered", "")
    assert rows["'=Bo/..x"]["sha256"]


def test_a_player_with_several_entries_is_marked_on_the_best_that_is_not_disqualified(server):
    eve = server.player()
    cup = Cup(server.admin, entrants=[submit(eve), submit(eve), "random"], games_per_match=20, seed="two")
    best, other = [bot for bot in cup.finish() if bot != "random"]

    def marked():
        [row] = [row for row in cup.gradebook() if row["player"] == eve.name]
        return row["bot"], row["status"], row["entries"]

    assert marked() == (best, "played", "2")
    cup.post("/disqualifications", bot=best, reason="Copied.")
    assert marked() == (other, "played", "2")
    cup.post("/disqualifications", bot=other, reason="Copied too.")
    assert marked()[1] == "disqualified"


def test_the_zip_holds_each_pinned_version_unpacked_in_a_safe_folder(server, course):
    answer = server.admin.get(f"{course.cup.path}/sources.zip")

    archive = zipfile.ZipFile(io.BytesIO(answer.content))
    assert {name: archive.read(name).decode() for name in archive.namelist()} == {
        "Ada_Ñandú-class-ada@1/bot.py": FIRST_MOVE,
        "=Bo_x-class-bo@1/bot.py": MAIN,
        "=Bo_x-class-bo@1/helper.py": HELPER,
    }


def test_a_player_sees_their_own_entry_and_row_and_never_a_seed(course):
    seen = course.cup.read(by=course.ada)

    assert (pairs(seen["entrants"]), pairs(seen["baselines"])) == ([("class-ada", 1)], [("greedy", 1)])
    assert course.cup.read("/standings", course.ada)["items"] == [course.rows["class-ada"]]
    assert seen["seed"] is None
    assert [each["seed"] for each in course.cup.read(by=course.bo)["redeals"]] == [None]
    assert course.cup.read()["seed"] is not None


@pytest.fixture
def webhook(server, course):
    with receiving() as receiver:
        made = server.admin.post(f"{course.cup.path}/webhooks", json={"url": receiver.url})
        yield ok(made, 201)
        server.admin.delete(made.headers["Location"])


def test_no_route_tells_a_player_or_a_stranger_of_anyone_else(server, course, webhook):
    cup = course.cup
    match = cup.matches("&bot=class-bo")[-1]["id"]
    shown = cup.read()
    secrets = [
        "class-bo",
        "class-cy",
        "A private matter",
        shown["seed"],
        shown["redeals"][0]["seed"],
        '"totals"',
        webhook["url"],
    ]
    spec = ok(server.anonymous.get("/openapi.json"))["paths"]
    ids = {"/v1/tournaments": cup.id, "/v1/matches": match, "/v1/games": f"{match}-0"}
    paths = [
        path.replace("{id}", id).replace("{webhook}", str(webhook["id"]))
        for path, methods in spec.items()
        for prefix, id in ids.items()
        if path.startswith(prefix) and "get" in methods
    ]
    assert len(paths) > 10

    for path in [*paths, f"{cup.path}/standings?format=csv"]:
        assert server.admin.get(path).status_code == (409 if path.endswith(("/bracket", "/history")) else 200)
        for client in (course.ada, course.idle, server.anonymous):
            text = client.get(path).text
            assert not [secret for secret in secrets if secret in text], (path, client.name)
    problem(server.anonymous.get(cup.path), 404)
    problem(course.ada.delete(f"{cup.path}/entrants/class-bo"), 404)


def test_a_closed_private_tournament_is_known_only_to_those_in_it(server):
    owner, stranger = server.player(), server.player()
    cup = Cup(owner, entrants=HOUSE, games_per_match=2, visibility="private")

    assert len(cup.finish()) == 2
    problem(stranger.get(cup.path), 404)
    problem(cup.post("/cancel", stranger), 404)
    for client, listed in ((owner, True), (server.admin, True), (stranger, False), (server.anonymous, False)):
        assert (cup.id in client.get("/v1/tournaments").text) is listed
