import pytest

from eights.verification import verify
from eights_service.operations.tournaments.following import prune_ladders
from eights_service.operations.tournaments.lifecycle import advance_due
from tests.support.apps import problem
from tests.support.jobs import NEVER_CALLED, names
from tests.support.ladders import Ladder, play_pieces
from tests.support.results import published
from tests.support.tournaments import HOUSE, Cup, crowd, judge, later, ok, pairs, propose, ready, submit


@pytest.fixture(autouse=True)
def nothing_else_plays(app):
    yield
    app.sql("DELETE FROM tournaments")
    app.sql("DELETE FROM jobs")
    app.sql("UPDATE versions SET status = 'rejected' WHERE status = 'checking'")


def counting(ladder, bot):
    return [match for match in ladder.matches(f"&bot={bot}") if match["counts"]]


def test_it_runs_at_once_with_nobody_and_takes_players_own_bots(app):
    ladder, player = Ladder(app, open=True), app.player()
    assert (ladder.created["status"], ladder.created["caught_up"]) == ("running", True)
    assert ladder.standings() | {"final": False, "caught_up": True, "items": []} == ladder.standings()

    bot = submit(player, tournament=ladder.id)
    assert ladder.standings()["excluded"][0]["reason"] == "It has no admitted version to play."
    judge(app, bot, "ready")
    ok(ladder.join(app.admin, "greedy"), 201)
    problem(ladder.join(player, ready(app, player)), 409)

    assert {name: row["games"] for name, row in ladder.catch_up().items()} == {bot: 4, "greedy": 4}
    ok(player.delete(f"{ladder.path}/entrants/{bot}"), 204)
    assert {name: row["games"] for name, row in ladder.catch_up().items()} == {"greedy": 0}
    assert ladder.read("?wait=60")["status"] == "running"


def test_one_with_a_start_time_waits_for_it(app):
    ladder = Ladder(app, open=True, starts_at=later(hours=1), ends_at=later(hours=2))
    assert (ladder.created["status"], ladder.created["caught_up"]) == ("scheduled", False)
    problem(ladder.post("/end"), 409)
    assert ok(ladder.post("/start"))["status"] == "running"


def test_a_bare_name_follows_its_admitted_versions_and_a_numbered_one_stays(app):
    follower, fixed = ready(app, app.admin), ready(app, app.admin)
    ladder = Ladder(app, entrants=[follower, f"{fixed}@1", "greedy"])
    before = ladder.catch_up()

    ready(app, app.admin, fixed)
    ready(app, app.admin, follower, status="rejected")
    assert ladder.standings()["caught_up"]
    assert ladder.catch_up() == before

    ready(app, app.admin, follower)
    assert not ladder.standings()["caught_up"]
    assert not ladder.read()["caught_up"]
    assert ladder.rows()[follower]["catching_up"]["version"] == 3
    after = ladder.catch_up()

    assert pairs(ladder.read()["entrants"]) == [(follower, 3), (fixed, 1), ("greedy", 1)]
    assert len(ladder.matches()) == 3 + 2
    assert {bot: row["previous_rank"] for bot, row in after.items()} == {
        bot: row["rank"] for bot, row in before.items()
    }


def test_a_row_keeps_all_its_games_and_shows_its_progress_while_its_new_version_plays(app):
    bot, *others = crowd(app, 5)
    ladder = Ladder(app, entrants=[bot, *others])
    before = ladder.catch_up()

    ready(app, app.admin, bot)
    advance_due(app.ctx)
    assert ladder.rows()[bot]["win_rate"] == before[bot]["win_rate"]
    play_pieces(app, most=1)

    rows = ladder.rows()
    assert {row["games"] for row in rows.values()} == {16}
    assert rows[bot]["catching_up"] == {"version": 2, "games_done": 4, "games_total": 16, "earlier_games": 12}
    assert [rows[other]["catching_up"] for other in others] == [None] * 4


def test_a_newcomer_is_not_ranked_on_its_first_match(app):
    ladder = Ladder(app, entrants=crowd(app, 5), games_per_match=40, seed="newcomer")
    ladder.catch_up()

    ok(ladder.join(app.admin, "counter"), 201)
    play_pieces(app, most=1)

    *others, newcomer = ladder.standings()["items"]
    assert newcomer["win_rate"] > others[0]["win_rate"]
    assert (newcomer["bot"], newcomer["rank"], newcomer["previous_rank"]) == ("counter", 6, None)
    assert others[0]["rank"] == 1
    assert ladder.catch_up()["counter"]["rank"] == 1


def test_a_slow_bot_delays_only_its_own_matches_and_no_history(app):
    slow, *others = crowd(app, 4)
    ladder = Ladder(app, entrants=others)
    ladder.catch_up()
    ok(ladder.join(app.admin, slow), 201)
    ready(app, app.admin, others[0])

    play_pieces(app, only=lambda piece: slow not in names(piece))
    app.sql("UPDATE tournaments SET recorded_at = now() - interval '1 minute'")
    advance_due(app.ctx)

    rows = ladder.rows()
    assert not ladder.standings()["caught_up"]
    assert (rows[others[0]]["version"], rows[others[0]]["games"], rows[slow]["rank"]) == (2, 8, 4)
    assert ladder.history(f"&bot={others[0]}")[-1]["version"] == 2
    assert ladder.history(f"&bot={slow}") == []


def test_ten_quick_submissions_cost_one(app):
    bot = ready(app, app.admin)
    ladder = Ladder(app, entrants=[bot, *HOUSE])
    ladder.catch_up()

    for _ in range(10):
        submit(app.admin, bot)
    for number in range(2, 12):
        app.sql("UPDATE versions SET status = 'ready' WHERE number = %s AND status = 'checking'", number)
        advance_due(app.ctx)

    assert ladder.catch_up()[bot]["version"] == 11
    assert len(ladder.matches()) == 3 + 2


def test_a_version_that_is_overtaken_stops_playing(app):
    bot = ready(app, app.admin)
    ladder = Ladder(app, entrants=[bot, *HOUSE])
    ladder.catch_up()
    ready(app, app.admin, bot)
    play_pieces(app, most=1)

    ready(app, app.admin, bot)
    advance_due(app.ctx)

    assert sorted(match["status"] for match in ladder.matches(f"&bot={bot}@2")) == ["cancelled", "finished"]
    assert ladder.rows()[bot]["games"] == 8
    assert ladder.catch_up()[bot]["version"] == 3


def test_a_cooldown_spaces_versions_and_leaving_does_not_get_round_it(app):
    player = app.player()
    ladder = Ladder(app, open=True, entrants=HOUSE, cooldown_seconds=600)
    bot = ready(app, player, tournament=ladder.id)
    ladder.catch_up()

    ready(app, player, bot)
    play_pieces(app)
    row = ladder.rows()[bot]
    assert (row["version"], row["catching_up"]["version"], ladder.read()["caught_up"]) == (1, 2, False)
    ok(player.delete(f"{ladder.path}/entrants/{bot}"), 204)
    ok(ladder.join(player, bot), 201)
    assert "cooldown" in ladder.standings()["excluded"][0]["reason"]

    app.sql("UPDATE entrants SET pinned_at = pinned_at - interval '10 minutes'")
    assert ladder.catch_up()[bot]["version"] == 2


def test_a_player_can_hold_their_entry_to_an_earlier_version_whose_games_count_again(app):
    player = app.player()
    ladder = Ladder(app, open=True, entrants=HOUSE)
    bot = ready(app, player, tournament=ladder.id)
    first = ladder.catch_up()[bot]
    ready(app, player, bot)
    ladder.catch_up()

    assert ok(ladder.join(player, f"{bot}@1"), 201)["version"] == 1

    assert ladder.standings()["caught_up"]
    assert ladder.rows()[bot] | {"previous_rank": None} == first


def test_its_end_pins_what_was_received_in_time_and_reveals_the_seed(app):
    bot = ready(app, app.admin)
    ladder = Ladder(app, entrants=[bot, *HOUSE], cooldown_seconds=600)
    ladder.catch_up()
    submit(app.admin, bot)

    ending = ok(ladder.post("/end"))
    assert (ending["status"], ending["seed"], ending["caught_up"]) == ("running", None, False)
    assert ending["reason"] == "Waiting for the admission of 1 version."
    judge(app, bot, "ready")
    ready(app, app.admin, bot)
    assert "Entries closed" in problem(ladder.join(app.admin, "counter"), 409)["detail"]
    problem(ladder.change(ends_at=later(days=1)), 409)
    play_pieces(app)

    ended = ladder.read()
    assert (ended["status"], ended["reason"], pairs(ended["entrants"])[0]) == ("finished", None, (bot, 2))
    assert ended["seed"] and ladder.standings()["final"] and ladder.standings()["caught_up"]
    assert ladder.history(f"&bot={bot}")[-1]["version"] == 2
    assert ok(ladder.post("/end")) == ended


def test_the_clock_alone_ends_it_and_the_host_can_move_that_time(app):
    ladder = Ladder(app, entrants=HOUSE, ends_at=later(hours=1))
    ladder.catch_up()

    moved = ok(ladder.change(ends_at="2999-01-01T00:00:00Z", cooldown_seconds=5))
    assert (moved["ends_at"], moved["cooldown_seconds"]) == ("2999-01-01T00:00:00Z", 5)
    assert "Only" in problem(ladder.change(games_per_match=8), 409)["detail"]
    problem(ladder.post("/end", app.player()), 403)
    app.sql("UPDATE tournaments SET ends_at = now()")
    advance_due(app.ctx)

    assert ladder.read()["status"] == "finished"


def test_history_says_whether_a_version_did_better_and_whether_that_could_be_luck(app):
    bot = ready(app, app.admin)
    ladder = Ladder(app, entrants=[bot, *HOUSE])
    first = ladder.catch_up()[bot]
    ready(app, app.admin, bot)
    second = ladder.catch_up()[bot]

    rows = ladder.history(f"&bot={bot}")
    for row, standing in zip(rows, (first, second), strict=True):
        assert row.pop("at").endswith("Z")
        assert {name: row[name] for name in row.keys() - {"versus_previous"}}.items() <= standing.items()
    assert [row["versus_previous"] for row in rows] == [
        None,
        {
            "version": 1,
            "win_rate": first["win_rate"],
            "win_rate_difference": second["win_rate"] - first["win_rate"],
            "within_luck": True,
        },
    ]
    assert [row["version"] for row in ladder.history(f"&bot={bot}@2")] == [2]
    assert ladder.history("&bot=nobody") == []

    query = (
        "UPDATE ladder_history SET win_rate = %s, win_rate_low = %s, win_rate_high = %s WHERE version = %s"
    )
    app.sql(query, 0.50, 0.48, 0.52, 1)
    for rate, luck in (0.525, True), (0.53, False), (0.47, False):
        app.sql(query, rate, rate - 0.02, rate + 0.02, 2)
        assert ladder.history(f"&bot={bot}@2")[0]["versus_previous"]["within_luck"] is luck


def test_a_private_ladder_shows_a_player_only_their_own_row_and_history(app):
    player = app.player()
    ladder = Ladder(app, open=True, entrants=HOUSE, visibility="private")
    bot = ready(app, player, tournament=ladder.id)
    ladder.catch_up()

    assert [row["bot"] for row in ladder.standings(player)["items"]] == [bot]
    assert [row["bot"] for row in ladder.history(by=player)] == [bot]
    assert ladder.history("&bot=greedy", player) == []
    assert len(ladder.history()) == 3
    problem(app.anonymous.get(f"{ladder.path}/history"), 404)


def test_old_versions_games_are_pruned_and_their_history_stays(app):
    bot = ready(app, app.admin)
    ladder = Ladder(app, entrants=[bot, *HOUSE])
    for _ in range(6):
        ladder.catch_up()
        ready(app, app.admin, bot)
    before = ladder.catch_up()
    held = {"If-None-Match": app.admin.get(f"{ladder.path}/games.jsonl").headers["ETag"]}

    prune_ladders(app.ctx)

    assert app.admin.get(f"{ladder.path}/games.jsonl", headers=held).status_code == 200
    played = {
        each["version"] for match in ladder.matches() for each in match["entrants"] if each["bot"] == bot
    }
    assert played == {4, 5, 6, 7}
    assert app.sql("SELECT count(*) FROM games") == [(4 * (1 + 2 * 4),)]
    assert app.sql("SELECT count(*) FROM entrants") == [(2 + 4,)]
    assert [row["version"] for row in ladder.history(f"&bot={bot}")] == [1, 2, 3, 4, 5, 6, 7]
    assert ladder.catch_up() == before


def test_a_match_that_still_stands_in_is_not_pruned(app):
    bot = ready(app, app.admin)
    ladder = Ladder(app, entrants=[bot, *HOUSE])
    ladder.catch_up()
    for _ in range(5):
        ready(app, app.admin, bot)
        advance_due(app.ctx)

    prune_ladders(app.ctx)
    app.sql("UPDATE tournaments SET revision = revision + 1")

    assert ladder.rows()[bot]["games"] == 8


def test_a_disqualification_outlasts_new_versions_and_leaving_until_it_is_undone(app):
    player = app.player()
    ladder = Ladder(app, open=True, entrants=HOUSE)
    bot = ready(app, player, tournament=ladder.id)
    ladder.catch_up()

    ok(ladder.post("/disqualifications", bot=bot, reason="Copied."), 201)
    ready(app, player, bot)
    problem(player.delete(f"{ladder.path}/entrants/{bot}"), 409)
    problem(ladder.join(player, f"{bot}@2"), 409)
    assert {name: row["games"] for name, row in ladder.catch_up().items()} == {"greedy": 4, "random": 4}

    ok(ladder.reinstate(bot), 204)
    assert ladder.catch_up()[bot]["version"] == 2


def test_a_redeal_and_an_endpoint_in_a_ladder_are_verified_after_its_end(app):
    bot = ready(app, app.admin)
    ladder = Ladder(app, entrants=[bot, *HOUSE])
    ladder.catch_up()

    ok(ladder.post("/redeals", bot=bot, reason="Again."), 201)
    ok(ladder.post("/redeals", bot="greedy", reason="Again."), 201)
    ladder.catch_up()
    assert [match["redeal"] for match in counting(ladder, bot)] == [1, 2]
    ready(app, app.admin, bot, url=NEVER_CALLED)
    ladder.catch_up()
    ok(ladder.post("/end"))

    assert {(match["redeal"], match["duplicate"]) for match in counting(ladder, bot)} == {
        (0, False),
        (2, False),
    }
    assert verify(**published(app.admin, ladder.id)).games == 4 * 8


def test_a_retired_bot_and_a_kind_that_is_not_allowed_do_not_play(app):
    retiring, changing = crowd(app, 2)
    ladder = Ladder(app, entrants=[retiring, changing, "greedy"], allowed_kinds=["uploaded"])
    ladder.catch_up()

    ready(app, app.admin, changing, url=NEVER_CALLED)
    ok(app.admin.delete(f"/v1/bots/{retiring}"), 204)

    assert {name: row["version"] for name, row in ladder.catch_up().items()} == {changing: 1, "greedy": 1}
    assert [each["reason"] for each in ladder.standings()["excluded"]] == ["It is retired."]


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"ladder": True, "format": "duel"}, "ladder"),
        ({"ladder": True, "format": "knockout"}, "ladder"),
        ({"ends_at": later(days=1)}, "ends_at"),
        ({"cooldown_seconds": 5}, "cooldown_seconds"),
        ({"ladder": True, "cooldown_seconds": -1}, "cooldown_seconds"),
        ({"ladder": True, "ends_at": later(days=-1)}, "ends_at"),
        ({"ladder": True, "starts_at": later(days=2), "ends_at": later(days=1)}, "ends_at"),
        ({"ladder": True, "format": "gauntlet"}, "baselines"),
    ],
)
def test_settings_that_do_not_fit_are_named(app, fields, field):
    assert list(problem(propose(app.admin, entrants=HOUSE, **fields), 422)["errors"]) == [field]


def test_a_plain_tournament_has_no_history_or_end_and_a_ladder_has_a_dry_run(app):
    cup = Cup(app.admin, entrants=HOUSE)
    problem(cup.post("/end"), 409)
    problem(app.admin.get(f"{cup.path}/history"), 409)
    assert (cup.created["ladder"], cup.created["ends_at"], cup.created["caught_up"]) == (False, None, False)

    forecast = ok(propose(app.admin, "?dry_run=true&expected_entrants=60", ladder=True, open=True))
    assert forecast["games"] == 177_000


def test_an_entry_is_not_given_up_for_a_version_that_is_still_being_checked(app):
    player = app.player()
    bot = ready(app, player)
    ladder = Ladder(app, entrants=HOUSE, open=True)
    ok(ladder.join(player, bot), 201)
    submit(player, bot)
    assert "still being checked" in problem(ladder.join(player, f"{bot}@2"), 409)["detail"]
    judge(app, bot, "rejected")
    assert ladder.catch_up()[bot]["version"] == 1


def test_one_reinstated_after_the_end_plays_the_version_that_the_end_pinned(app):
    bot = ready(app, app.admin)
    ladder = Ladder(app, entrants=[*HOUSE, bot])
    ladder.catch_up()
    assert ladder.post("/disqualifications", bot=bot, reason="Copied.").status_code < 300
    ready(app, app.admin, bot)
    ok(ladder.post("/end"))
    play_pieces(app)
    assert bot not in ladder.rows()
    ready(app, app.admin, bot)
    ladder.reinstate(bot)
    play_pieces(app)
    assert (ladder.rows()[bot]["version"], ladder.read()["status"]) == (2, "finished")
    assert verify(**published(app.admin, ladder.id)).games == 4 * (3 + 2)


def test_a_cancelled_one_still_marks_a_row_that_an_earlier_version_stands_in_for(app):
    bot = ready(app, app.admin)
    ladder = Ladder(app, entrants=[*HOUSE, bot])
    ladder.catch_up()
    ready(app, app.admin, bot)
    play_pieces(app, most=0)
    ok(ladder.post("/cancel"))
    assert {name for name, row in ladder.rows().items() if row["catching_up"]} == {bot}
