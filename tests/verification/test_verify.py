"""What a real server publishes is verified, and no changed copy of it is."""

import json
import random

import pytest

from eights.engine.rulesets import RULESETS
from eights.verification import CannotVerify, VerificationError, verify
from eights_service.http.schemas.results import StandingsSchema
from tests.support.endpoints import StubEndpoint
from tests.support.results import FAILING_BOT, FAILING_RULES, plain_figures, published, recount
from tests.support.work import admitted, schedule

HOUSE = ["greedy", "random", "counter"]


def played(server, entrants, **fields):
    return published(server.anonymous, schedule(server.admin, entrants, **fields))


def copy_of(data):
    return json.loads(json.dumps(data))


def failure(data):
    with pytest.raises(VerificationError) as raised:
        verify(**data)
    return str(raised.value)


def ruled(server, data, ruling, bot):
    cup_id = data["tournament"]["id"]
    body = {"bot": bot} if ruling == "entrants" else {"bot": bot, "reason": "A ruling."}
    assert server.admin.post(f"/v1/tournaments/{cup_id}/{ruling}", json=body).ok
    return published(server.anonymous, cup_id)


def reinstated(server, data, bot):
    cup_id = data["tournament"]["id"]
    assert server.admin.delete(f"/v1/tournaments/{cup_id}/disqualifications/{bot}").status_code == 204
    return published(server.anonymous, cup_id)


@pytest.fixture(scope="module")
def failing(server):
    return admitted(server.player(), "verify-failing", source=FAILING_BOT)


@pytest.fixture(scope="module")
def honest(server, failing):
    return played(
        server, ["greedy", "random", failing], games_per_match=4, rules=FAILING_RULES, seed="verify"
    )


@pytest.fixture
def cup(honest):
    return copy_of(honest)


def test_an_honest_tournament_with_faults_is_verified(cup):
    assert any(game["faults"] for game in cup["games"])
    ticks = []
    verified = verify(**cup, progress=lambda: ticks.append(1))
    assert (verified.matches, verified.games, len(ticks)) == (3, 12, 12)
    assert verified.events == sum(len(each["events"]) for game in cup["games"] for each in game["rounds"])


@pytest.mark.parametrize("ruleset", RULESETS)
def test_every_ruleset_is_verified(server, ruleset):
    assert verify(**played(server, HOUSE, ruleset=ruleset, table_size=3, games_per_match=9)).games == 9


def test_runs_and_announcements_by_a_stand_in_are_verified(server, failing):
    effects = {"A": {"unload": True}, "K": {"again": True}}
    rules = {**FAILING_RULES, "pairs": True, "last_card_penalty": 1, "effects": effects}
    data = played(server, [failing, "random"], rules=rules, games_per_match=20, seed="runs")
    assert any(game["faults"] for game in data["games"])
    assert verify(**data).games == 20


def test_a_gauntlet_with_an_http_bot_a_redeal_and_late_work_is_verified(server, failing):
    with StubEndpoint() as endpoint:
        remote = admitted(server.player(), "verify-remote", url=endpoint.url)
        data = played(server, [remote, "counter"], format="gauntlet", baselines=HOUSE[:2], games_per_match=4)
        data = ruled(server, data, "redeals", "random")
    data = ruled(server, data, "entrants", failing)
    assert {match["duplicate"] for match in data["matches"]} == {True, False}
    assert {item["bot"] for item in data["standings"]["items"]} == {remote, "counter", failing}
    assert verify(**data).games == 32
    reordered = copy_of(data)
    reordered["matches"][-1]["entrants"].reverse()
    assert "a baseline in the entrant's place" in failure(reordered)
    data["matches"].pop()
    assert "there is no match of" in failure(data)


def test_games_set_aside_by_a_ruling_stay_on_show_but_do_not_count(server):
    data = ruled(server, played(server, HOUSE, games_per_match=4), "redeals", "greedy")
    assert verify(**data).games == 20
    assert plain_figures(data["standings"]["items"]) == recount(data["games"])
    assert data["standings"]["redeals"] == [{"bot": "greedy", "version": 1, "reason": "A ruling."}]
    picked = copy_of(data)
    for match in picked["matches"]:
        match["counts"] = match["redeal"] == 0
    assert "only the one on redeal 1 should count" in failure(picked)
    first, second, *rest = data["games"]
    assert not first["counts"]
    assert "the number of games" in failure({**data, "games": [second, *rest]})
    assert "out of its place" in failure({**data, "games": [second, second, *rest]})
    assert "redeals" in failure({**data, "standings": data["standings"] | {"redeals": []}})

    data = ruled(server, data, "disqualifications", "counter")
    assert verify(**data).games == 20
    assert plain_figures(data["standings"]["items"]) == recount(data["games"])
    assert [item["games"] for item in data["standings"]["items"]] == [4, 4]
    assert data["standings"]["disqualified"] == [{"bot": "counter", "version": 1, "reason": "A ruling."}]


def test_reinstating_an_entrant_leaves_everything_as_it_was(server):
    data = played(server, HOUSE, games_per_match=2)
    assert reinstated(server, ruled(server, data, "disqualifications", "counter"), "counter") == data


def test_a_reinstated_baseline_catches_up_with_a_redeal_and_late_work(server, failing):
    data = played(server, ["counter"], format="gauntlet", baselines=HOUSE[:2], games_per_match=2)
    for ruling, bot in [("disqualifications", "random"), ("redeals", "counter"), ("entrants", failing)]:
        data = ruled(server, data, ruling, bot)
    data = reinstated(server, data, "random")
    assert verify(**data).games == 12
    assert [item["games"] for item in data["standings"]["items"]] == [4, 4]


def test_a_duel_must_stop_just_where_its_test_decides(server):
    data = played(server, HOUSE[:2], format="duel", margin=0.1, max_games=2000, seed="duel")
    assert data["standings"]["verdict"]["winner"] == {"bot": "greedy", "version": 1}
    assert StandingsSchema().validate(data["standings"]) == {}
    assert verify(**data).games == data["tournament"]["progress"]["games_total"] < 2000
    assert f"game {data['games'][-2]['id']}: it is missing" in failure({**data, "games": data["games"][:-2]})
    assert "should have ended" in failure({**data, "tournament": {**data["tournament"], "alpha": 0.25}})


def test_a_balanced_schedule_is_verified(server, failing):
    twin = admitted(server.player(), "verify-twin", source=FAILING_BOT)
    entrants = [*HOUSE, failing, twin]
    data = played(server, entrants, table_size=3, matches_per_entrant=3, games_per_match=3, ruleset="pesten")
    assert verify(**data).matches == 5


def leaves(value, path=()):
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, (*path, key))
    else:
        yield path


def change(value, path):
    *parents, last = path
    for key in parents:
        value = value[key]
    old = value[last]
    if isinstance(old, bool) or old is None:
        value[last] = not old
    else:
        value[last] = ("2C" if old != "2C" else "3C") if isinstance(old, str) else old + 1


def test_a_change_to_any_card_move_or_score_names_the_game(honest):
    game = next(game for game in honest["games"] if game["faults"])
    at, rng = honest["games"].index(game), random.Random(1)
    paths = [path for path in leaves(game) if path[0] not in ("id", "match")]
    in_events = [path for path in paths if "events" in path]
    for path in [path for path in paths if "events" not in path] + rng.sample(in_events, 40):
        changed = copy_of(game)
        change(changed, path)
        games = [*honest["games"][:at], changed, *honest["games"][at + 1 :]]
        assert failure({**honest, "games": games}).startswith(f"game {game['id']}: "), path


def test_a_card_that_may_not_be_played_is_named_with_the_legal_moves(cup):
    first = cup["games"][0]["rounds"][0]
    seat = first["events"][0]["seat"]
    first["events"][0] = {"type": "play", "seat": seat, "card": first["hands"][1 - seat][0]}
    assert f"round 1: event 1: seat {seat} may not make the move" in failure(cup)


def test_a_game_that_is_cut_short_missing_or_repeated_is_named(honest):
    games, name = honest["games"], f"game {honest['games'][3]['id']}: "
    short = {**games[3], "rounds": games[3]["rounds"][:-1]}
    for instead in ([short], [], [games[3], games[3]], [{"id": games[3]["id"], "match": games[3]["match"]}]):
        assert failure({**honest, "games": [*games[:3], *instead, *games[4:]]}).startswith(name)
    assert "it is missing" in failure({**honest, "games": games[4:]})


def test_an_honest_seat_cannot_be_given_a_fault_afterwards(cup):
    game = next(game for game in cup["games"] if not game["faults"])
    game["faults"] = [{"seat": game["winner_seats"][0], "cause": "timeout", "round": 1, "event": 0}]
    assert failure(cup).startswith(f"game {game['id']}: ")


def test_a_seed_must_be_the_one_that_was_promised(cup):
    cup["tournament"]["seed"] = "another"
    assert "SHA-256" in failure(cup)


def test_only_a_table_with_an_http_bot_may_have_fresh_cards_for_each_attempt(cup):
    cup["matches"][0]["duplicate"] = False
    assert failure(cup).startswith(f"the schedule: match {cup['matches'][0]['id']}'s duplicate")


def test_a_match_that_is_left_out_is_noticed(cup):
    left_out = cup["matches"].pop()["id"]
    cup["games"] = [game for game in cup["games"] if game["match"] != left_out]
    assert failure(cup).startswith("the schedule: the number of tables")


def test_a_change_to_any_figure_in_the_standings_is_noticed(honest):
    for path in [*leaves(honest["standings"]["items"][1], ("items", 1)), ("first_place", "settled")]:
        standings = copy_of(honest["standings"])
        change(standings, path)
        assert failure({**honest, "standings": standings}).startswith("the standings: "), path


@pytest.mark.parametrize("state", [{"status": "running"}, {"seed": None}])
def test_an_unfinished_or_private_tournament_cannot_be_verified(cup, state):
    with pytest.raises(CannotVerify):
        verify(**{**cup, "tournament": cup["tournament"] | state})
