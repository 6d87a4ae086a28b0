"""Standings, games, downloads and faults, from a real server."""

import csv
import io

import pytest

from eights_service.http.schemas.results import CrosstableRowSchema, GameSchema, ReplaySchema, StandingsSchema
from tests.support.results import FAILING_BOT, FAILING_RULES, every_item, plain_figures, published, recount
from tests.support.work import RANDOM_BOT, admitted, schedule


@pytest.fixture(scope="module")
def owner(server):
    player = server.player()
    admitted(player, "résultat", source=FAILING_BOT)
    return player


@pytest.fixture(scope="module")
def cup(server, owner):
    entrants = ["résultat", "greedy", "random"]
    cup_id = schedule(server.admin, entrants, games_per_match=12, rules=FAILING_RULES, seed="results")
    return {"path": f"/v1/tournaments/{cup_id}", "id": cup_id, **published(server.anonymous, cup_id)}


def rows_of(answer):
    assert answer.headers["Content-Type"] == "text/csv; charset=utf-8"
    assert answer.headers["Content-Disposition"].startswith("attachment")
    return list(csv.DictReader(io.StringIO(answer.content.decode("utf-8-sig"))))


def test_standings_equal_a_recount_of_the_games(cup):
    assert len(cup["games"]) == 36
    assert plain_figures(cup["standings"]["items"]) == recount(cup["games"])
    assert cup["standings"]["items"][-1]["fault_count"] > 0


def test_answers_have_just_the_fields_that_the_openapi_document_gives(server, cup):
    assert StandingsSchema().validate(cup["standings"]) == {}
    assert ReplaySchema(many=True).validate(cup["games"]) == {}
    assert GameSchema().validate(server.anonymous.get(f"/v1/games/{cup['games'][0]['id']}").json()) == {}
    assert (
        CrosstableRowSchema(many=True).validate(every_item(server.anonymous, f"{cup['path']}/crosstable"))
        == {}
    )


def test_a_matchs_games_are_listed_in_order_and_each_has_its_replay(server, cup):
    match = cup["matches"][0]["id"]
    listed = every_item(server.anonymous, f"/v1/matches/{match}/games?limit=5")
    assert [game["id"] for game in listed] == [f"{match}-{number}" for number in range(12)]
    assert server.anonymous.get(f"/v1/games/{match}-7").json() == listed[7]
    replay = server.anonymous.get(f"/v1/games/{match}-7/replay").json()
    assert replay == cup["games"][7]
    assert replay["rules"] == cup["tournament"]["rules"]
    assert [{key: each[key] for key in listed[7]["rounds"][0]} for each in replay["rounds"]] == listed[7][
        "rounds"
    ]


@pytest.mark.parametrize(
    "game", ["{}-12", "{}-07", "{}--1", "{}", "{}-99999999999", "0-0", "9" * 30 + "-0", "x"]
)
def test_a_game_that_was_not_played_is_not_found(server, cup, game):
    answer = server.anonymous.get("/v1/games/" + game.format(cup["matches"][0]["id"]))
    assert (answer.status_code, answer.json()["detail"]) == (404, "There is no such game.")


def test_the_crosstable_equals_a_recount_of_each_pairs_games(server, cup):
    rows = every_item(server.anonymous, f"{cup['path']}/crosstable?limit=2")
    assert [row["bot"] for row in rows] == [item["bot"] for item in cup["standings"]["items"]]
    for row in rows:
        assert len(row["opponents"]) == 2
        for cell in row["opponents"]:
            pair = {row["bot"], cell["bot"]}
            counted = recount(
                game for game in cup["games"] if {seat["bot"] for seat in game["seats"]} == pair
            )
            own, other = counted[row["bot"]], counted[cell["bot"]]
            assert (cell["games"], cell["win_rate"]) == (12, own["win_rate"])
            assert cell["mean_point_difference"] == pytest.approx(
                own["mean_points"] - other["mean_points"], abs=0.02
            )
    assert every_item(server.anonymous, f"{cup['path']}/crosstable?bot={rows[1]['bot'].upper()}") == [rows[1]]


def test_the_standings_as_csv_hold_the_same_figures(server, cup):
    rows = rows_of(server.anonymous.get(f"{cup['path']}/standings?format=csv"))
    for row, item in zip(rows, cup["standings"]["items"], strict=True):
        item = {**item, "tie_break": item["tie_break"] or ""}
        item["win_rate_low"], item["win_rate_high"] = item.pop("win_rate_interval")
        item["rating_low"], item["rating_high"] = item.pop("rating_interval")
        item["best_rank"], item["worst_rank"] = item.pop("rank_range")
        assert item.pop("catching_up") is item.pop("previous_rank") is None
        assert row == {field: str(value) for field, value in item.items()}


def test_the_tallies_as_csv_have_a_row_for_each_round_and_seat(server, cup):
    rows = rows_of(server.anonymous.get(f"{cup['path']}/rounds.csv"))
    assert [
        (f"{row['match']}-{row['game']}", row["bot"], int(row["points"]), int(row["total"])) for row in rows
    ] == [
        (game["id"], entrant["bot"], each["points"][seat], each["totals"][seat])
        for game in cup["games"]
        for each in game["rounds"]
        for seat, entrant in enumerate(game["seats"])
    ]
    faults = [(row["bot"], row["round"], row["fault"], row["won_game"]) for row in rows if row["fault"]]
    assert faults == [("résultat", "2", "illegal_move", "0")] * sum(
        len(game["faults"]) for game in cup["games"]
    )


def test_a_faults_position_and_answer_are_for_its_owner_alone(server, owner, cup):
    faults = every_item(owner, f"/v1/bots/résultat/faults?tournament={cup['id']}&limit=7")
    assert sorted(fault["game"] for fault in faults) == sorted(
        game["id"] for game in cup["games"] if game["faults"]
    )
    fault = faults[0]
    assert (fault["cause"], fault["answer"], fault["view"]["round"]) == ("illegal_move", "no such move", 2)
    assert fault["view"]["legal_moves"][0] in fault["message"]
    assert owner.get(f"/v1/bots/résultat/faults/{fault['id']}").json() == fault
    assert "no such move" not in str(cup)

    other = server.player()
    admitted(other, "results-other", source=RANDOM_BOT)
    assert other.get(f"/v1/bots/résultat/faults/{fault['id']}").status_code == 403
    assert other.get(f"/v1/bots/results-other/faults/{fault['id']}").status_code == 404


def test_standings_before_the_start_follow_the_entrants_and_waiting_for_them_ends(server):
    cup_id = schedule(server.admin, ["greedy"], open=True)
    path = f"/v1/tournaments/{cup_id}"
    assert len(server.anonymous.get(f"{path}/standings").json()["items"]) == 1
    assert server.admin.post(f"{path}/entrants", json={"bot": "random"}).status_code == 201
    standings = server.anonymous.get(f"{path}/standings?wait=0.1").json()
    assert StandingsSchema().validate(standings) == {}
    assert (standings["final"], standings["first_place"]) == (False, None)
    assert [(item["rank"], item["games"]) for item in standings["items"]] == [(1, 0), (1, 0)]
    assert server.admin.delete(f"{path}/entrants/greedy").ok
    assert [item["bot"] for item in server.anonymous.get(f"{path}/standings").json()["items"]] == ["random"]
    server.admin.post(f"{path}/cancel")
    assert server.anonymous.get(f"{path}/standings?wait=60").json()["final"]


def test_a_private_tournament_shows_a_player_their_own_row_and_nothing_else(server, owner):
    entrants = ["résultat", "greedy", "random", "counter"]
    cup_id = schedule(server.admin, entrants, games_per_match=2, visibility="private")
    path = f"/v1/tournaments/{cup_id}"
    published(server.admin, cup_id)
    assert server.admin.post(f"{path}/disqualifications", json={"bot": "counter", "reason": "Copied."}).ok
    whole = published(server.admin, cup_id)

    own = owner.get(f"{path}/standings")
    assert own.json()["items"] == [item for item in whole["standings"]["items"] if item["bot"] == "résultat"]
    assert own.json()["first_place"] is None
    assert not any(word in own.text for word in ("greedy", "counter", "Copied"))
    assert [row["bot"] for row in rows_of(owner.get(f"{path}/standings?format=csv"))] == ["résultat"]
    assert server.admin.get(f"{path}/standings").json() == whole["standings"]

    game = whole["games"][0]
    hidden = [f"{path}/{part}" for part in ("crosstable", "rounds.csv", "games.jsonl")]
    hidden += [
        f"/v1/matches/{game['match']}/games",
        f"/v1/games/{game['id']}",
        f"/v1/games/{game['id']}/replay",
    ]
    assert [server.admin.get(each).status_code for each in hidden] == [200] * 6
    assert [owner.get(each).status_code for each in hidden] == [403] * 3 + [404] * 3
    for outsider in (server.anonymous, server.player()):
        assert {outsider.get(each).status_code for each in [*hidden, f"{path}/standings"]} == {404}
