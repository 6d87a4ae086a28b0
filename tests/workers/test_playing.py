"""Whole tournaments through a real server, with house, uploaded and HTTP bots."""

from collections import Counter

import pytest

from eights.engine.rulesets import RULESETS
from tests.support import work
from tests.support.endpoints import StubEndpoint


@pytest.fixture(scope="module")
def one_of_each(server):
    with StubEndpoint() as endpoint:
        yield [
            "greedy",
            work.admitted(server.admin, "every-rule-upload", source=work.RANDOM_BOT),
            work.admitted(server.admin, "every-rule-endpoint", url=endpoint.url),
        ]


@pytest.fixture(scope="module")
def uploads(server):
    return [work.admitted(server.admin, f"seat-filler-{n}", source=work.RANDOM_BOT) for n in range(6)]


def test_all_three_kinds_play_every_ruleset_at_one_table_without_a_fault(server, one_of_each):
    tournaments = [
        work.schedule(server.admin, one_of_each, ruleset=ruleset, table_size=3, games_per_match=6)
        for ruleset in RULESETS
    ]
    assert len(tournaments) == 11
    for tournament in tournaments:
        games, _ = work.outcome(server, tournament)
        assert [sorted(names) for names, *_ in games] == [sorted(one_of_each)] * 6


@pytest.mark.parametrize("seats", range(2, 9))
def test_every_bot_has_every_seat_equally_often(server, uploads, seats):
    entrants = [uploads[0], "greedy", "random", *uploads[1:]][:seats]
    tournament = work.schedule(server.admin, entrants, table_size=seats, games_per_match=2 * seats)

    games, _ = work.outcome(server, tournament)

    sat = Counter(place for names, *_ in games for place in enumerate(names))
    assert sat == {(seat, name): 2 for seat in range(seats) for name in entrants}


def test_a_tournament_waits_for_the_admission_of_its_entrant(server):
    player = server.player()
    assert player.post("/v1/bots", json={"name": "just-sent", "source": work.RANDOM_BOT}).status_code == 201

    standings = work.finished(player, work.schedule(player, ["just-sent", "greedy"], games_per_match=4))

    assert {row["bot"]: row["games"] for row in standings} == {"just-sent": 4, "greedy": 4}


def test_what_a_bot_prints_is_kept_from_admission_and_from_play(server):
    player = server.player()
    source = "def play(view):\n    print('thinking')\n    return view.legal_moves[0]\n"
    work.admitted(player, "chatterer", source=source)
    tournament = work.schedule(player, ["chatterer", "greedy"], games_per_match=2)
    work.finished(player, tournament)

    logs = player.get("/v1/bots/chatterer/logs").json()["items"]

    assert [entry["tournament"] for entry in logs] == [tournament, None]
    assert all("thinking\n" in entry["text"] for entry in logs)


def test_identical_code_gets_an_identical_mark_in_a_gauntlet(server, uploads):
    terms = {"format": "gauntlet", "baselines": ["greedy"], "games_per_match": 40}
    standings = work.finished(server.admin, work.schedule(server.admin, uploads[:2], **terms))

    first, second = ((row["wins"], row["mean_points"]) for row in standings if row["bot"] in uploads)
    assert first == second


@pytest.mark.parametrize("stop", ["cancel", "delete"])
def test_stopping_a_tournament_stops_its_running_piece(server, wait_until, stop):
    # Its one deal would take hours.
    source = "import time\n\ndef play(view):\n    if view.rules.target_score == 999:\n        time.sleep(5)\n"
    name = work.admitted(server.admin, f"dawdler-{stop}", source=source + "    return view.legal_moves[0]\n")
    terms = {"rules": {"target_score": 999}, "move_time_ms": 30_000, "games_per_match": 2}
    tournament = work.schedule(server.admin, [name, "greedy"], **terms)

    def jobs():
        return work.rows(server, "SELECT FROM jobs WHERE tournament_id = %s", tournament)

    wait_until(jobs)
    path = f"/v1/tournaments/{tournament}"
    answer = server.admin.post(f"{path}/cancel") if stop == "cancel" else server.admin.delete(path)

    assert answer.ok
    wait_until(lambda: not jobs(), 30, what="the piece to be dropped")
