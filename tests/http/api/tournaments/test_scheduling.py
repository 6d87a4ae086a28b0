from hashlib import sha256

import pytest

from eights.engine.rules import Rules
from tests.support.apps import problem
from tests.support.tournaments import HOUSE, Cup, crowd, later, ok, pairs, propose, ready


def test_a_name_and_entrants_are_enough_and_play_begins_at_once(app):
    answer = propose(app.admin, entrants=HOUSE)

    made = ok(answer, 201)
    assert ok(app.anonymous.get(answer.headers["Location"])) == made
    assert pairs(made["entrants"]) == [("greedy", 1), ("random", 1)]
    expected = {
        "status": "running",
        "format": "round_robin",
        "table_size": 2,
        "games_per_match": 100,
        "ruleset": "classic",
        "rules": Rules().to_json(),
        "move_time_ms": 100,
        "time_bank_ms": 1000,
        "allowed_kinds": ["house", "uploaded", "http"],
        "visibility": "public",
        "open": False,
        "excluded": [],
        "seed": None,
        "progress": {"games_done": 0, "games_total": 100, "seconds_left": None},
    }
    assert {field: made[field] for field in expected} == expected


def test_games_are_rounded_up_so_that_seats_rotate_evenly(app):
    assert Cup(app.admin, entrants=crowd(app, 3), table_size=3).created["games_per_match"] == 102
    assert Cup(app.admin, entrants=HOUSE, format="duel", max_games=101).created["max_games"] == 102


def test_a_duel_is_one_match_so_games_per_match_bounds_it_unless_max_games_does(app):
    duel = {"entrants": HOUSE, "format": "duel", "games_per_match": 10}
    assert Cup(app.admin, **duel).created["max_games"] == 10
    assert Cup(app.admin, **duel, max_games=500).created["max_games"] == 500


def test_rules_lie_over_the_named_ruleset(app):
    options = {"hand_size": 6, "effects": {"J": None, "3": {"skip": True}}}

    rules = Cup(app.admin, entrants=HOUSE, ruleset="queen-of-spades", rules=options).read()["rules"]

    assert rules["hand_size"] == 6
    assert set(rules["effects"]) == {"8", "2", "QS", "3"}


def test_rules_under_which_a_game_drags_on_are_refused_but_200_ordinary_rounds_are_not(app):
    endless = {"points": dict.fromkeys("A23456789TJQK", 0)}
    nobody_goes_out = {"effects": {rank: {"reverse": True} for rank in endless["points"]}}
    nobody_goes_out["special_finish_penalty"] = 5

    ok(propose(app.admin, entrants=HOUSE, rules=endless), 201)
    errors = problem(propose(app.admin, entrants=HOUSE, rules=endless | nobody_goes_out), 422)["errors"]

    assert set(errors) == {"rules.max_plays", "rules.target_score"}


@pytest.mark.parametrize(
    ("fields", "field", "cause"),
    [
        ({"name": "  "}, "name", "blank"),
        ({"colour": "red"}, "colour", "Unknown field"),
        ({"entrants": ["greedy"]}, "entrants", "at least 2"),
        ({"entrants": ["greedy", "nobody", "ghost"]}, "entrants", "'nobody'. There is no bot named 'ghost'"),
        ({"entrants": ["greedy", "random@2"]}, "entrants", "no version 2"),
        ({"entrants": ["greedy", "random@latest"]}, "entrants", "number must follow"),
        ({"entrants": ["greedy", "random@" + "9" * 30]}, "entrants", "number must follow"),
        ({"entrants": ["greedy", "GREEDY"]}, "entrants", "twice"),
        ({"entrants": ["greedy", "greedy@1"]}, "entrants", "twice"),
        ({"table_size": 3}, "entrants", "at least 3"),
        ({"table_size": 9}, "table_size", "8"),
        ({"games_per_match": 0}, "games_per_match", "1"),
        ({"ruleset": "poker"}, "ruleset", "classic"),
        ({"rules": {"hand_sise": 7}}, "rules.hand_sise", "did you mean hand_size"),
        ({"rules": {"effects": {"2": {"stacks": True}}}}, "rules.effects.2.stacks", "draw"),
        ({"rules": {"max_plays": 10**30}}, "rules.max_plays", "whole number"),
        ({"rules": {"extra_cards": ["ZZ"]}}, "rules.extra_cards", "ZZ"),
        ({"rules": {"hand_size": 30}}, "rules.hand_size", "deck is too small"),
        ({"ruleset": "queen-of-spades", "table_size": 8}, "table_size", "deck is too small"),
        ({"starts_at": "2999-01-01T10:00:00"}, "starts_at", "offset"),
        ({"starts_at": "2001-01-01T10:00:00Z"}, "starts_at", "has passed"),
        ({"open": True, "seed": "spring"}, "seed", "guessed"),
        ({"margin": 0.1}, "margin", "Only a duel"),
        ({"baselines": ["random"]}, "baselines", "Only a gauntlet"),
        ({"format": "gauntlet"}, "baselines", "needs baselines"),
        ({"format": "gauntlet", "baselines": ["random"]}, "entrants", "twice"),
        ({"format": "duel", "table_size": 3}, "table_size", "two seats"),
        ({"format": "duel", "matches_per_entrant": 3}, "matches_per_entrant", "round_robin"),
    ],
)
def test_a_bad_request_names_its_field_and_stores_nothing(app, fields, field, cause):
    before = app.sql("SELECT count(*) FROM tournaments")

    errors = problem(propose(app.admin, **{"entrants": HOUSE, **fields}), 422)["errors"]

    assert cause in errors[field]
    assert app.sql("SELECT count(*) FROM tournaments") == before


def test_a_bot_that_cannot_play_is_refused(app):
    broken, retired = ready(app, app.admin, status="rejected"), ready(app, app.admin)
    endpoint = ready(app, app.admin, url="http://127.0.0.1:9/")
    app.admin.delete(f"/v1/bots/{retired}")

    answer = propose(app.admin, entrants=[*HOUSE, broken, retired, endpoint], allowed_kinds=["uploaded"])

    assert problem(answer, 422)["errors"]["entrants"] == (
        f"Every version of '{broken}' was rejected. Mend it, and submit it again. '{retired}' is retired. "
        f"'{endpoint}' is of the kind http, and allowed_kinds has only house and uploaded."
    )


def test_a_player_schedules_small_closed_tournaments_of_their_own_and_house_bots(app):
    ada, bo = app.player(), app.player()
    own, other = ready(app, ada), ready(app, bo)

    cup = Cup(ada, entrants=[own, *HOUSE])

    assert "someone else" in problem(propose(ada, entrants=[own, other]), 422)["errors"]["entrants"]
    problem(propose(ada, open=True), 403)
    too_big = problem(propose(ada, entrants=HOUSE, games_per_match=100_002), 422)
    assert "EIGHTS_MAX_GAMES_PER_PLAYER_TOURNAMENT" in too_big["errors"]["games_per_match"]
    problem(cup.post("/cancel", bo), 403)
    assert ok(cup.post("/cancel"))["status"] == "cancelled"


def test_a_player_has_only_so_many_tournaments_at_once(app):
    ada = app.player()
    cups = [
        Cup(ada, entrants=HOUSE) for _ in range(app.ctx.settings.limits.max_running_tournaments_per_player)
    ]

    assert "cancel one" in problem(propose(ada, entrants=HOUSE), 409)["detail"]
    cups[0].post("/cancel")
    ok(propose(ada, entrants=HOUSE), 201)


def test_limits_bind_an_admin_and_those_who_join(start_app):
    app = start_app(max_entrants=5, max_matches_per_tournament=6, max_games_per_tournament=1000)
    bots = crowd(app, 6)

    for fields, setting in [
        ({"entrants": bots}, "EIGHTS_MAX_ENTRANTS"),
        ({"entrants": bots[:5]}, "EIGHTS_MAX_MATCHES_PER_TOURNAMENT"),
        ({"entrants": bots[:4], "games_per_match": 168}, "EIGHTS_MAX_GAMES_PER_TOURNAMENT"),
    ]:
        assert setting in problem(propose(app.admin, **fields), 422)["detail"]
    full = Cup(app.admin, entrants=bots[:4], games_per_match=166, open=True)
    assert "is full" in problem(full.join(app.admin, bots[4]), 409)["detail"]


def test_a_repeated_request_with_a_key_makes_one_tournament(app):
    body, headers = {"name": "Once", "entrants": HOUSE}, {"Idempotency-Key": "once"}

    ids = {ok(app.admin.post("/v1/tournaments", json=body, headers=headers), 201)["id"] for _ in range(2)}

    assert app.sql("SELECT id FROM tournaments WHERE name = 'Once'") == [tuple(ids)]


def test_the_list_is_newest_first_in_pages_and_by_status(start_app):
    app = start_app()
    old, waiting, new = (
        Cup(app.admin, entrants=HOUSE),
        Cup(app.admin, open=True),
        Cup(app.admin, entrants=HOUSE),
    )

    first = ok(app.anonymous.get("/v1/tournaments?limit=2"))
    second = ok(app.anonymous.get(first["next"]))

    assert [each["id"] for each in first["items"] + second["items"]] == [new.id, waiting.id, old.id]
    assert second["next"] is None
    assert ok(app.anonymous.get("/v1/tournaments?status=scheduled"))["items"] == [waiting.read()]


def test_a_change_touches_only_the_fields_given(app):
    cup = Cup(app.admin, entrants=HOUSE, starts_at=later(days=20), rules={"hand_size": 6}, games_per_match=7)

    changed = ok(cup.change(name="Autumn", ruleset="aces-twenty"))

    assert (changed["name"], changed["rules"]["points"]) == ("Autumn", {"A": 20})
    assert changed["rules"]["hand_size"] == 6
    for field in ("entrants", "starts_at", "seed_sha256", "games_per_match", "status"):
        assert changed[field] == cup.created[field]
    assert ok(cup.change(table_size=3, entrants=crowd(app, 4)))["progress"]["games_total"] == 4 * 9


def test_a_new_format_brings_its_own_defaults(app):
    cup = Cup(
        app.admin, entrants=["greedy"], format="gauntlet", baselines=["random"], starts_at=later(days=1)
    )
    assert cup.created["games_per_match"] == 2000

    duel = ok(cup.change(format="duel"))

    assert (duel["baselines"], duel["max_games"], duel["margin"], duel["alpha"]) == ([], 20_000, 0.02, 0.05)


def test_a_refused_change_changes_nothing(app):
    cup = Cup(app.admin, entrants=[ready(app, app.admin), "greedy"], starts_at=later(days=1), seed="mine")

    assert "allowed_kinds" in problem(cup.change(name="New", allowed_kinds=["http"]), 422)["errors"]
    assert "seed" in problem(cup.change(open=True), 422)["errors"]

    assert cup.read() == cup.created
    assert ok(cup.change(open=True, seed=None))["seed_sha256"] != cup.created["seed_sha256"]


def test_nothing_can_be_changed_once_it_has_started(app):
    cup = Cup(app.admin, entrants=HOUSE, starts_at=later(days=1))

    assert ok(cup.change(starts_at=None))["status"] == "running"

    problem(cup.change(name="Too late"), 409)
    problem(cup.post("/start"), 409)


def test_the_seed_is_secret_even_from_the_admin_until_nothing_more_can_be_played(app):
    cup = Cup(app.admin, entrants=HOUSE, seed="été")
    assert cup.created["seed_sha256"] == sha256("été".encode()).hexdigest()
    assert cup.read()["seed"] is None

    app.sql("UPDATE tournaments SET status = 'failed' WHERE id = %s", cup.id)
    assert cup.read()["seed"] is None

    cup.post("/cancel")
    assert cup.read(by=app.anonymous)["seed"] == "été"
    assert [match["status"] for match in cup.matches()] == ["cancelled"]
    problem(cup.post("/retry"), 409)
    problem(cup.post("/redeals", bot="greedy", reason="Again"), 409)


def test_the_time_left_follows_the_pace_so_far(app):
    cup = Cup(app.admin, entrants=HOUSE)

    app.sql(
        "UPDATE tournaments SET games_done = 20, resumed_at = now() - interval '1 h' WHERE id = %s", cup.id
    )

    assert cup.read()["progress"]["seconds_left"] == pytest.approx(4 * 3600, rel=0.05)
