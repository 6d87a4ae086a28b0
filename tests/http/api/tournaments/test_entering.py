from concurrent.futures import ThreadPoolExecutor

from tests.support.apps import problem
from tests.support.tournaments import FIRST_MOVE, HOUSE, Cup, later, ok, pairs, pass_deadline, ready


def test_an_open_tournament_with_no_time_waits_to_be_started(app):
    ada, cup = app.player(), Cup(app.admin, entrants=["greedy"], open=True)
    bot = ready(app, ada)

    joined = ok(cup.join(ada, bot), 201)

    assert joined == {"bot": bot, "version": None, "kind": "uploaded", "owner": ada.name, "late": False}
    waiting = cup.read()
    assert (waiting["status"], waiting["starts_at"], waiting["progress"]["games_total"]) == (
        "scheduled",
        None,
        100,
    )
    problem(cup.post("/start", ada), 403)
    assert ok(cup.post("/start"))["status"] == "running"


def test_a_player_enters_one_bot_unless_more_are_allowed(app):
    ada, cup = app.player(), Cup(app.admin, open=True)
    names = [ready(app, ada) for _ in range(4)]

    with ThreadPoolExecutor(4) as at_once:
        statuses = list(at_once.map(lambda name: cup.join(ada, name).status_code, names))

    assert sorted(statuses) == [201, 409, 409, 409]
    cup.change(entries_per_player=2)
    ok(cup.join(ada, names[statuses.index(409)]), 201)
    assert len(cup.read()["entrants"]) == 2


def test_entering_the_same_bot_again_keeps_one_entry_with_the_last_choice_of_version(app):
    ada, cup = app.player(), Cup(app.admin, entrants=["greedy"], open=True)
    bot = ready(app, ada, ready(app, ada, tournament=cup.id), tournament=cup.id)
    assert pairs(cup.read()["entrants"]) == [("greedy", None), (bot, None)]

    ok(cup.join(ada, f"{bot}@1"), 201)

    assert pairs(ok(cup.post("/start"))["entrants"]) == [("greedy", 1), (bot, 1)]


def test_a_player_enters_only_their_own_bots_of_an_allowed_kind_in_an_open_tournament(app):
    ada, bo = app.player(), app.player()
    cup = Cup(app.admin, open=True, allowed_kinds=["uploaded"])
    closed = Cup(app.admin, entrants=HOUSE, starts_at=later(days=1))

    for bot, cause in [
        (ready(app, bo), "someone else"),
        ("greedy", "only their own"),
        (ready(app, ada, url="http://127.0.0.1:9/"), "allowed_kinds"),
    ]:
        assert cause in problem(cup.join(ada, bot), 422)["errors"]["bot"]
    problem(closed.join(ada, ready(app, ada)), 403)
    assert cup.read()["entrants"] == []


def test_a_player_takes_out_their_own_bot_and_no_other(app):
    ada, bo, cup = app.player(), app.player(), Cup(app.admin, open=True)
    bot = ready(app, ada, tournament=cup.id)

    problem(bo.delete(f"{cup.path}/entrants/{bot}"), 403)
    ok(ada.delete(f"{cup.path}/entrants/{bot}"), 204)

    problem(ada.delete(f"{cup.path}/entrants/{bot}"), 404)
    assert cup.read("/standings")["items"] == []
    ok(cup.join(ada, ready(app, ada)), 201)


def test_the_deadline_closes_entries_before_any_sweeper_sees_it_and_can_be_moved(app):
    ada, bo, cup = app.player(), app.player(), Cup(app.admin, open=True, starts_at=later(days=1))
    bot = ready(app, ada, tournament=cup.id)
    submission = {"name": "latecomer", "source": FIRST_MOVE, "tournament": cup.id}
    pass_deadline(app, cup)

    assert "Entries closed at" in problem(bo.post("/v1/bots", json=submission), 409)["detail"]
    problem(bo.get("/v1/bots/latecomer"), 404)
    problem(ada.delete(f"{cup.path}/entrants/{bot}"), 409)

    cup.change(starts_at=later(hours=1))
    ok(bo.post("/v1/bots", json=submission), 201)
    assert [each["bot"] for each in cup.read()["entrants"]] == [bot, "latecomer"]


def test_a_duel_has_room_for_two(app):
    ada, cup = app.player(), Cup(app.admin, format="duel", entrants=HOUSE, open=True)

    assert "two entrants" in problem(cup.join(ada, ready(app, ada)), 409)["detail"]
