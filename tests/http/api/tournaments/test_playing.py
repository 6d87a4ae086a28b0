"""Whole tournaments, on a real server with workers."""

import pytest

from eights_service.store.database import connect
from tests.support.apps import problem
from tests.support.endpoints import StubEndpoint
from tests.support.tournaments import FIRST_MOVE, HOUSE, Cup, ok, pairs, propose, submit
from tests.support.waiting import wait_until
from tests.support.work import RANDOM_BOT, admitted

GREEDY = """
def play(view):
    plain = [move for move in view.legal_moves if move.card and move.card.rank != "8"]
    return max(plain, key=lambda move: view.points(move.card)) if plain else view.legal_moves[0]
"""


@pytest.fixture(scope="module")
def upload(server):
    return submit(server.admin)


def games_of(cup, match):
    return ok(cup.client.get(f"/v1/matches/{match['id']}/games?limit=1000"))["items"]


def first_hands(cup, match):
    return ok(cup.client.get(f"/v1/games/{games_of(cup, match)[0]['id']}/replay"))["rounds"][0]["hands"]


def test_one_request_can_schedule_a_tournament_and_wait_for_its_end(server):
    ended = ok(propose(server.admin, "?wait=60", entrants=HOUSE, games_per_match=10, seed="spring"), 201)

    assert (ended["status"], ended["seed"]) == ("finished", "spring")
    assert ended["progress"] == {"games_done": 10, "games_total": 10, "seconds_left": None}


def test_a_bot_retired_or_renewed_in_mid_tournament_plays_on_as_it_was_pinned(server):
    ada = server.player()
    with StubEndpoint() as endpoint:
        bot, gate = submit(ada), admitted(ada, "gatekeeper", url=endpoint.url)
        honest, endpoint.behaviour = endpoint.behaviour, lambda exchange: exchange.reply(b"", status=503)
        cup = Cup(ada, entrants=[bot, gate], games_per_match=40)
        wait_until(lambda: cup.read()["status"] == "running")

        submit(ada, bot, source="def play(view):\n    return 'nonsense'\n")
        ok(ada.delete(f"/v1/bots/{bot}"), 204)
        assert cup.read()["progress"]["games_done"] == 0
        endpoint.behaviour = honest

        row = cup.finish()[bot]
    assert (row["version"], row["games"], row["fault_count"]) == (1, 40, 0)


def test_a_duel_between_two_versions_stops_when_it_is_decided(server):
    bot = submit(server.admin, submit(server.admin, source=RANDOM_BOT), source=GREEDY)

    cup = Cup(server.admin, format="duel", entrants=[f"{bot}@1", f"{bot}@2"], margin=0.1, seed="duel")
    cup.finish()

    verdict, progress = cup.read("/standings")["verdict"], cup.read()["progress"]
    assert verdict["winner"] == {"bot": bot, "version": 2}
    assert progress["games_done"] == progress["games_total"] < cup.created["max_games"]
    assert "Name one" in problem(cup.post("/redeals", bot=bot, reason="Again"), 422)["errors"]["bot"]


def test_a_disqualified_entrants_games_stop_counting_and_are_kept(server, upload):
    terms = {"games_per_match": 20, "seed": "fair"}
    cup, without = (
        Cup(server.admin, entrants=[upload, *HOUSE], **terms),
        Cup(server.admin, entrants=HOUSE, **terms),
    )
    cup.finish()

    ruled = ok(cup.post("/disqualifications", bot=upload, reason="Copied."), 201)

    assert cup.finish() == without.finish()
    shown = [{"bot": upload, "version": 1, "reason": "Copied."}]
    assert ruled["disqualified"] == cup.read("/standings", server.anonymous)["disqualified"] == shown
    assert ruled["progress"]["games_done"] == ruled["progress"]["games_total"] == 20
    assert [(each["counts"], len(games_of(cup, each))) for each in cup.matches(f"&bot={upload}")] == [
        (False, 20)
    ] * 2
    problem(cup.post("/disqualifications", bot=upload, reason="Twice."), 409)


def test_disqualifying_whoever_holds_up_a_tournament_lets_it_finish(server):
    with StubEndpoint() as endpoint:
        stalling = admitted(server.admin, "staller", url=endpoint.url)
        endpoint.behaviour = lambda exchange: exchange.reply(b"", status=503)
        cup = Cup(server.admin, entrants=[stalling, *HOUSE], games_per_match=10)
        wait_until(lambda: cup.read()["progress"]["games_done"] == 10)

        ruled = ok(cup.post("/disqualifications", bot=stalling, reason="Down."), 201)

    assert ruled["status"] == "finished"
    assert [match["status"] for match in cup.matches(f"&bot={stalling}")] == ["cancelled"] * 2


def test_a_redeal_plays_an_entrants_matches_again_from_a_new_secret_seed(server, upload):
    cup = Cup(server.admin, entrants=[upload, *HOUSE], games_per_match=20, seed="first")
    cup.finish()

    ok(cup.post("/redeals", bot=upload, reason="It saw the cards."), 201)

    assert {row["games"] for row in cup.finish().values()} == {40}
    old, _, new, _ = theirs = cup.matches(f"&bot={upload}")
    assert [(match["redeal"], match["counts"]) for match in theirs] == [(0, False)] * 2 + [(1, True)] * 2
    assert old["entrants"] == new["entrants"]
    assert first_hands(cup, old) != first_hands(cup, new)
    [redeal] = cup.read(by=server.anonymous)["redeals"]
    assert (redeal["bot"], redeal["reason"]) == (upload, "It saw the cards.")
    assert redeal["seed"] not in (None, "first")


def test_a_gauntlet_gives_the_same_code_the_same_mark_even_when_it_is_late(server, upload):
    twin = submit(server.admin)
    cup = Cup(server.admin, format="gauntlet", entrants=[upload, twin], baselines=HOUSE, games_per_match=20)
    cup.finish()
    late = admitted(server.admin, "late-work", source=FIRST_MOVE)
    # Late work must meet the cards that count, not those that were set aside.
    cup.post("/redeals", bot="greedy", reason="Leaked.")

    assert ok(cup.join(server.admin, late), 201)["late"]

    rows = cup.finish()
    marks = {
        tuple(rows[bot][key] for key in ("games", "wins", "mean_points")) for bot in (upload, twin, late)
    }
    assert [games for games, *_ in marks] == [40]
    assert pairs(cup.read()["entrants"]) == [(upload, 1), (twin, 1), (late, 1)]
    assert "already" in problem(cup.join(server.admin, late), 409)["detail"]


def test_cancelling_keeps_what_is_done_and_plays_no_more(server):
    cup = Cup(server.admin, entrants=HOUSE, games_per_match=1_000_000)
    wait_until(lambda: cup.read()["progress"]["seconds_left"])

    done = ok(cup.post("/cancel"))["progress"]["games_done"]

    with connect(server.database_url) as conn:
        wait_until(lambda: not conn.execute("SELECT FROM jobs WHERE tournament_id = %s", [cup.id]).rowcount)
    assert [row["games"] for row in cup.read("/standings")["items"]] == [done, done]
    assert done > 0


def test_the_calls_foretold_by_a_dry_run_are_about_those_that_a_bot_gets(server):
    with StubEndpoint() as endpoint:
        bot = admitted(server.admin, "call-counter", url=endpoint.url)
        endpoint.received.clear()
        fields = {"entrants": [bot, "greedy"], "games_per_match": 200}
        Cup(server.admin, **fields).finish()

    forecast = ok(propose(server.admin, "?dry_run=true", **fields))

    calls = sum(len(request.turns) for request in endpoint.received)
    assert forecast["bots"][0]["calls"] == pytest.approx(calls, rel=0.25)
    assert forecast["unmeasured"] == 0
