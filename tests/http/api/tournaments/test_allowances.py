"""Checking a proposal plays sample games. Nobody else should wait for that."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from eights_service.operations.tournaments import allowances, sampling
from tests.support.apps import problem
from tests.support.tournaments import HOUSE, Cup, later, propose

_max_plays = itertools.count(2000)


def new_rules():
    """Some that no test has had sampled."""
    return {"max_plays": next(_max_plays)}


@pytest.fixture
def before_each_game(monkeypatch):
    def call(watcher):
        play = sampling._play
        monkeypatch.setattr(sampling, "_play", lambda *game: (watcher(), play(*game))[1])

    return call


@pytest.mark.parametrize("request_", ["dry run", "scheduling", "change"])
def test_no_connection_is_held_while_sample_games_are_played(app, before_each_game, request_):
    cup = Cup(app.player(), entrants=HOUSE, starts_at=later(days=1))
    lent = []
    before_each_game(lambda: lent.append(len(app.ctx.db._lent)))

    if request_ == "change":
        answer = cup.change(rules=new_rules())
    else:
        query = "?dry_run=true" if request_ == "dry run" else ""
        answer = propose(cup.client, query, entrants=HOUSE, rules=new_rules())

    assert answer.ok
    assert set(lent) == {0}


def test_a_loop_of_dry_runs_is_refused_once_it_has_had_its_share_and_nobody_elses_is(app, monkeypatch):
    monkeypatch.setattr(allowances, "BURST_SECONDS", 0.001)
    monkeypatch.setattr(allowances, "SHARE_OF_A_CORE", 1e-6)
    looper = app.player()

    def dry_run(client):
        return propose(client, "?dry_run=true", entrants=HOUSE, rules=new_rules())

    assert dry_run(looper).ok
    refused = dry_run(looper)

    assert "your share of the server's time" in problem(refused, 429)["detail"]
    assert int(refused.headers["Retry-After"]) > 0
    assert all(dry_run(client).ok for client in (app.player(), app.admin, app.admin))


def test_one_users_dry_runs_take_turns_and_do_not_hold_up_anothers(app, before_each_game):
    looper, other = app.player(), app.player()
    playing, entered, let_go = set(), threading.Event(), threading.Event()

    def hold_the_first():
        playing.add(threading.get_ident())
        if not entered.is_set():
            entered.set()
            assert let_go.wait(60)

    before_each_game(hold_the_first)
    with ThreadPoolExecutor(3) as threads:
        loop = [
            threads.submit(propose, looper, "?dry_run=true", entrants=HOUSE, rules=new_rules())
            for _ in range(3)
        ]
        assert entered.wait(60)
        answer = propose(other, "?dry_run=true", entrants=HOUSE, rules=new_rules())
        at_once = len(playing)
        let_go.set()

    assert answer.ok
    assert at_once == 2
    assert all(each.result().ok for each in loop)
