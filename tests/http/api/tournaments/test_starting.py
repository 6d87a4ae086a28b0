from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations

import pytest

from eights.arena.admission import Admission
from eights.kinds import UPLOADED
from eights.ranking import patterns
from eights_service.operations.jobs.committing import commit_check
from eights_service.operations.tournaments.lifecycle import advance_due
from eights_service.store import bots
from tests.support.apps import problem
from tests.support.jobs import NEVER_CALLED, Desk
from tests.support.tournaments import HOUSE, Cup, crowd, judge, later, ok, pairs, pass_deadline, ready, submit
from tests.support.waiting import wait_until


def tables(cup):
    return [tuple(each["bot"] for each in match["entrants"]) for match in cup.matches()]


def test_a_start_weeks_ahead_happens_once_however_many_sweepers_see_it(start_app):
    app = start_app()
    cup = Cup(app.admin, entrants=crowd(app, 6), starts_at=later(weeks=6))
    assert advance_due(app.ctx) == 0
    assert cup.matches() == []

    pass_deadline(app, cup)
    with ThreadPoolExecutor(8) as sweepers:
        started = sum(sweepers.map(advance_due, [app.ctx] * 16))

    assert started == 1
    assert len(cup.matches()) == 15


def test_the_clock_alone_makes_a_tournament_due(app):
    cup = Cup(app.admin, entrants=HOUSE, starts_at=later(seconds=0.5))

    wait_until(lambda: (advance_due(app.ctx), cup.read()["status"])[1] == "running")

    started = cup.read()
    assert started["started_at"] >= started["starts_at"]


def test_the_last_good_version_received_in_time_plays_though_the_server_was_down_at_the_deadline(app):
    student = app.player()
    cup = Cup(app.admin, entrants=["greedy"], open=True, starts_at=later(days=1))
    bot = ready(app, student, tournament=cup.id)
    ready(app, student, bot)
    ready(app, student, bot, status="rejected")
    pass_deadline(app, cup)
    ready(app, student, bot)
    submit(student, bot)

    advance_due(app.ctx)

    assert pairs(cup.read()["entrants"]) == [("greedy", 1), (bot, 2)]


@pytest.mark.parametrize(("verdict", "pinned"), [("ready", 2), ("rejected", 1)])
def test_a_version_still_being_checked_is_waited_for(app, verdict, pinned):
    bot = submit(app.admin, ready(app, app.admin))
    cup = Cup(app.admin, entrants=[bot, "greedy"])
    assert (cup.created["status"], cup.created["reason"]) == (
        "scheduled",
        "Waiting for the admission of 1 version.",
    )
    assert ok(cup.change(name="Renamed"))["starts_at"] == cup.created["starts_at"]

    judge(app, bot, verdict)
    advance_due(app.ctx)

    started = cup.read()
    assert (started["status"], started["reason"]) == ("running", None)
    assert pairs(started["entrants"])[0] == (bot, pinned)


def test_an_upload_on_its_way_in_at_the_deadline_is_not_missed(app):
    bot = ready(app, app.admin)
    cup = Cup(app.admin, entrants=[bot, "greedy"], starts_at=later(days=1))
    [(bot_id,)] = app.sql("SELECT id FROM bots WHERE name = %s", bot)

    with app.ctx.db.transaction() as uploading:
        bots.lock_bot(uploading, bot_id)
        bots.add_version(uploading, bot_id, replace(UPLOADED, first_status="ready"))
        pass_deadline(app, cup)
        advance_due(app.ctx)
    advance_due(app.ctx)

    assert pairs(cup.read()["entrants"])[0] == (bot, 2)


def test_entrants_that_cannot_play_are_excluded_with_the_reason(app):
    broken, retired = submit(app.admin), ready(app, app.admin)
    cup = Cup(app.admin, entrants=[broken, retired, "greedy", "greedy@1", "random"], starts_at=later(days=1))
    judge(app, broken, "rejected")
    app.admin.delete(f"/v1/bots/{retired}")

    started = ok(cup.post("/start"))

    assert pairs(started["entrants"]) == [("greedy", 1), ("random", 1)]
    assert {each["bot"]: each["reason"] for each in started["excluded"]} == {
        broken: "Version 1 was rejected, and no other could play instead.",
        retired: "It was retired before the start.",
        "greedy": "It stands for version 1, which is entered already.",
    }
    assert cup.read("/standings")["excluded"] == started["excluded"]
    assert started["progress"]["games_total"] == 100


def test_too_few_at_the_deadline_fails_it_and_a_later_deadline_revives_it(app):
    student = app.player()
    cup = Cup(app.admin, entrants=["greedy"], open=True, starts_at=later(days=1))
    assert "at least 2" in problem(cup.post("/start"), 409)["detail"]
    bot = ready(app, student, status="rejected", tournament=cup.id)
    pass_deadline(app, cup)
    advance_due(app.ctx)
    failed = cup.read()
    assert (failed["status"], failed["seed"]) == ("failed", None)
    assert "at least 2 entrants, and has 1" in failed["reason"]

    revived = ok(cup.change(starts_at=later(days=2)))
    ready(app, student, bot)

    assert (revived["status"], revived["reason"], revived["excluded"]) == ("scheduled", None, [])
    assert pairs(ok(cup.post("/start"))["entrants"]) == [("greedy", 1), (bot, 2)]


def test_one_that_cannot_be_laid_out_fails_and_holds_up_no_other(app):
    bad, good = (Cup(app.admin, entrants=HOUSE, starts_at=later(days=1)) for _ in range(2))
    app.sql("ALTER TABLE matches ADD CONSTRAINT unlucky CHECK (deals_total <> 1313)")
    bad.change(games_per_match=2626)
    pass_deadline(app, bad)
    pass_deadline(app, good)

    advance_due(app.ctx)

    assert (bad.read()["status"], bad.matches(), good.read()["status"]) == ("failed", [], "running")


@pytest.mark.parametrize(("count", "seats"), [(2, 2), (7, 2), (61, 2), (5, 3), (6, 4), (9, 8)])
def test_a_round_robin_seats_every_combination_once(app, count, seats):
    names = crowd(app, count)

    cup = Cup(app.admin, entrants=names, table_size=seats, games_per_match=seats)

    assert sorted(tables(cup)) == list(combinations(sorted(names), seats))
    assert cup.read()["progress"]["games_total"] == seats * len(cup.matches())


@pytest.mark.parametrize(("fields", "each"), [({}, 40), ({"matches_per_entrant": 18}, 20)])
def test_sixty_entrants_at_tables_of_four_get_a_balanced_schedule(app, fields, each):
    names = crowd(app, 60)
    cup = Cup(app.admin, entrants=names, table_size=4, **fields)

    advance_due(app.ctx)

    laid_out = tables(cup)
    meetings = Counter(pair for table in laid_out for pair in combinations(table, 2))
    counts = [meetings[pair] for pair in combinations(sorted(names), 2)]
    assert Counter(name for table in laid_out for name in table) == dict.fromkeys(names, each)
    assert max(counts) - min(counts) <= 2
    assert cup.created["progress"]["games_total"] == cup.read()["progress"]["games_total"]


def test_the_search_for_a_balanced_schedule_holds_no_transaction_open(app, monkeypatch):
    cup = Cup(app.admin, entrants=crowd(app, 23), table_size=5)
    search, open_meanwhile = patterns._Search, []

    def watched(*arguments):
        query = (
            "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND state LIKE 'idle in%'"
        )
        open_meanwhile.append(app.sql(query))
        return search(*arguments)

    monkeypatch.setattr(patterns, "_Search", watched)
    advance_due(app.ctx)

    assert (cup.read()["status"], open_meanwhile) == ("running", [[]])


def test_the_order_of_entry_changes_no_table(app):
    names = crowd(app, 5)

    assert tables(Cup(app.admin, entrants=names)) == tables(Cup(app.admin, entrants=names[::-1]))


def test_in_a_gauntlet_each_entrant_meets_only_the_baselines(app):
    a, b, base = crowd(app, 3)

    cup = Cup(app.admin, format="gauntlet", entrants=[a, b], baselines=[base, *HOUSE], table_size=3)

    expected = [(one, *others) for one in (a, b) for others in combinations([base, *HOUSE], 2)]
    assert sorted(tables(cup)) == sorted(expected)


def test_only_a_table_with_an_endpoint_gives_up_duplicate_deals(app):
    endpoint = ready(app, app.admin, url="http://127.0.0.1:9/")

    cup = Cup(app.admin, entrants=[endpoint, *HOUSE])

    assert [match["duplicate"] for match in cup.matches(f"&bot={endpoint.upper()}")] == [False, False]
    assert sorted(match["duplicate"] for match in cup.matches()) == [False, False, True]
    assert cup.matches("&bot=nobody") == []


def test_a_large_tournament_is_laid_out_after_the_answer(app):
    cup = Cup(app.admin, entrants=crowd(app, 500))

    assert (cup.created["status"], cup.matches()) == ("scheduled", [])
    assert cup.created["progress"]["games_total"] == 12_475_000
    advance_due(app.ctx)
    assert app.sql("SELECT count(*) FROM matches WHERE tournament_id = %s", cup.id) == [(124_750,)]


@pytest.mark.parametrize(("verdict", "pinned"), [("ready", 2), ("rejected", 1)])
def test_a_recheck_after_the_deadline_does_not_hold_up_the_start(app, verdict, pinned):
    student = app.player()
    bot = ready(app, student, ready(app, student), status=verdict)
    cup = Cup(app.admin, entrants=[bot, "greedy"], starts_at=later(days=1))
    pass_deadline(app, cup)

    assert ok(student.post(f"/v1/bots/{bot}/recheck"))["status"] == "checking"
    advance_due(app.ctx)

    assert pairs(cup.read()["entrants"])[0] == (bot, pinned)


def test_a_recheck_in_time_is_waited_for_once(app):
    bot = ready(app, app.admin, status="rejected")
    ok(app.admin.post(f"/v1/bots/{bot}/recheck"))
    cup = Cup(app.admin, entrants=[bot, "greedy"])
    ok(app.admin.post(f"/v1/bots/{bot}/recheck"))
    advance_due(app.ctx)
    assert cup.read()["reason"] == "Waiting for the admission of 1 version."

    judge(app, bot, "ready")
    ok(app.admin.post(f"/v1/bots/{bot}/recheck"))
    advance_due(app.ctx)

    assert cup.read()["status"] == "running"


def test_moving_an_endpoint_during_each_check_does_not_hold_up_the_start(start_app):
    app = start_app()
    bot = submit(app.admin, url=NEVER_CALLED)
    cup = Cup(app.admin, entrants=[bot, "greedy"])
    check = Desk(app.ctx).claim("http")

    ok(app.admin.patch(f"/v1/bots/{bot}", json={"url": f"{NEVER_CALLED}moved"}))
    commit_check(app.ctx, check, Admission(ready=True), "")
    advance_due(app.ctx)

    assert ok(app.admin.get(f"/v1/bots/{bot}"))["status"] == "checking"
    assert cup.read()["status"] == "running"
