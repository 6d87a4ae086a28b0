import pytest

from tests.support.apps import problem
from tests.support.tournaments import HOUSE, Cup, crowd, ok, propose, ready


def dry_run(client, query="", **fields):
    return ok(propose(client, f"?dry_run=true{query}", **fields))


def set_pace(app, cup, seconds_per_game):
    query = "INSERT INTO paces SELECT id, %s, 0 FROM entrants WHERE tournament_id = %s"
    app.sql(query, seconds_per_game, cup.id)


def test_a_dry_run_counts_what_would_be_laid_out_and_stores_nothing(app):
    fields = {"format": "gauntlet", "entrants": crowd(app, 5), "baselines": HOUSE}
    before = app.sql("SELECT count(*) FROM tournaments")

    forecast = dry_run(app.admin, **fields)

    assert app.sql("SELECT count(*) FROM tournaments") == before
    cup = Cup(app.admin, **fields)
    assert (forecast["matches"], forecast["games"]) == (
        len(cup.matches()),
        cup.read()["progress"]["games_total"],
    )
    for bot in forecast["bots"]:
        assert bot["games"] == sum(match["games_total"] for match in cup.matches(f"&bot={bot['bot']}"))


def test_a_dry_run_refuses_what_scheduling_would(app):
    problem(propose(app.admin, "?dry_run=true", entrants=["greedy", "nobody"]), 422)
    problem(propose(app.admin, "?dry_run=true&expected_entrants=100000", open=True), 422)
    assert (
        "expected_entrants" in problem(propose(app.admin, "?expected_entrants=9", open=True), 422)["errors"]
    )


def test_an_open_tournament_is_reckoned_for_those_yet_to_join(app):
    usual = dry_run(app.admin, "&expected_entrants=25", open=True)
    brief = dry_run(
        app.admin, "&expected_entrants=25", open=True, games_per_match=2, rules={"target_score": None}
    )

    assert (usual["matches"], usual["games"], usual["unmeasured"]) == (300, 30_000, 25)
    assert 80_000 < usual["calls_per_entrant"] < 130_000
    assert 200 < brief["calls_per_entrant"] < 500


def test_the_time_follows_each_bots_measured_pace_into_other_rules(start_app):
    app = start_app()
    a, b, newcomer = crowd(app, 3)
    set_pace(app, Cup(app.admin, entrants=[a, b]), 0.5)

    same = dry_run(app.admin, entrants=[a, newcomer])
    shorter = dry_run(app.admin, entrants=[a, b], rules={"target_score": None})

    assert [(bot["seconds"], bot["measured"]) for bot in same["bots"]] == [(50, True), (50, False)]
    assert (same["seconds"], same["unmeasured"]) == (100, 1)
    fewer_calls = shorter["calls_per_entrant"] / same["calls_per_entrant"]
    assert shorter["seconds"] == pytest.approx(100 * fewer_calls, rel=0.01)


def test_a_slow_endpoint_that_has_not_played_is_taken_at_its_word(app):
    slow = ready(app, app.admin, url="http://127.0.0.1:9/", move_time_ms=3000, max_concurrency=1)

    forecast = dry_run(app.admin, entrants=[slow, "greedy"])

    assert forecast["seconds"] == pytest.approx(3 * forecast["calls_per_entrant"], rel=0.01)


def test_the_longest_games_that_rules_allow_are_reckoned_without_being_played_out(app):
    endless = {"target_score": 10_000, "max_plays": 5000, "decks": 2, "hand_size": 40, "draw_limit": None}

    assert dry_run(app.admin, entrants=HOUSE, rules=endless)["calls_per_entrant"] > 100 * 2000
