"""Bots that dial in, through real API processes and workers."""

import threading
import time
from contextlib import ExitStack, contextmanager

import pytest

from eights.arena.contract import Request
from eights.arena.endpoints.connection import RequestFailed
from eights.arena.records import Cause
from eights_service.operations.dialling import presence
from eights_service.operations.dialling.seats import Seat
from eights_workers.dialled_in import DialledInBot
from eights_workers.leases import Abandoned
from tests.support.apps import problem
from tests.support.dialling import Dialler, first_legal, register, verdict
from tests.support.servers import Cluster, serving
from tests.support.stores import running_stores
from tests.support.waiting import wait_until
from tests.support.work import finished, outcome, rows, schedule
from tests.workers.dialled_ladder import play_ladder

RATE = 200


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder, settings = tmp_path_factory.mktemp("cluster"), {"EIGHTS_MAX_PLAYER_REQUESTS_PER_MINUTE": RATE}
    with running_stores(folder / "stores") as stores, serving(Cluster(folder, stores, settings)) as running:
        running.worker()
        yield running


@contextmanager
def connected(cluster, name, **fields):
    owner = cluster.player()
    register(owner, name, **fields)
    with Dialler(owner, name) as dialler:
        assert verdict(cluster.admin, name)["status"] == "ready"
        yield dialler


def test_a_bot_waits_with_no_slot_until_it_connects_and_then_plays_past_the_request_rate(cluster):
    owner = cluster.player()
    made = register(owner, "laptop", batch_size=2)
    assert [made[name] for name in ("kind", "url", "status", "connected")] == [
        "http",
        None,
        "checking",
        False,
    ]
    assert len(finished(cluster.admin, schedule(cluster.admin, ["laptop", "greedy", "random"]))) == 2
    assert rows(cluster, "SELECT FROM jobs") == []

    with Dialler(owner, "laptop") as dialler:
        assert verdict(cluster.admin, "laptop")["connected"]
        tournament = schedule(cluster.admin, ["laptop", "greedy"], games_per_match=20)
        assert len(outcome(cluster, tournament)[0]) == 20
    assert len(dialler.requests) > 2 * RATE and dialler.statuses <= {200, 204}
    assert max(len(request["turns"]) for request in dialler.requests) == 2
    assert [dialler.requests[place]["about"]["tournament"] for place in (0, -1)] == [None, tournament]


def test_only_its_owner_polls_and_only_for_a_bot_that_dials_in(cluster):
    owner = cluster.player()
    register(owner, "private")
    owner.post("/v1/bots", json={"name": "upload", "source": "def play(view): ..."})
    for client, status in (cluster.anonymous, 401), (cluster.player(), 403), (cluster.admin, 403):
        problem(client.post("/v1/bots/private/poll"), status)
    assert "connect" in problem(owner.post("/v1/bots/upload/poll"), 409)["detail"]
    assert "id" in problem(owner.post("/v1/bots/private/poll", json={"moves": []}), 422)["errors"]
    both = owner.post("/v1/bots", json={"name": "both", "connect": True, "url": cluster.url})
    assert "not both" in problem(both, 422)["detail"]
    assert owner.get("/v1/bots/private").json()["connected"] is False


@pytest.mark.parametrize(
    ("name", "answer", "said"),
    [
        ("short", {"moves": []}, "one move for each turn"),
        ("odd", {"moves": [{"card": 7}]}, '{"card": 7}'),
        ("misnames", {"moves": ["draw"], "turn_fields": ["cards"]}, '"turn_fields" has "cards"'),
        ("crashes", {"error": "KeyError on line 3"}, "KeyError on line 3"),
    ],
)
def test_a_bad_answer_is_the_bots_fault_and_says_why(cluster, name, answer, said):
    register(owner := cluster.player(), name)
    with Dialler(owner, name, lambda _: answer):
        assert said in verdict(owner, name)["rejection"]


def test_a_bot_that_names_its_fields_is_sent_only_those(cluster):
    with connected(cluster, "lean") as dialler:
        dialler.answer = lambda request: first_legal(request) | {"turn_fields": ["hand"]}
        finished(cluster.admin, schedule(cluster.admin, ["lean", "greedy"], games_per_match=2))
    assert set(dialler.requests[-1]["turns"][0]) == {"game", "turn", "legal_moves", "hand"}


def test_a_bot_that_never_answers_in_time_times_out(cluster):
    with connected(cluster, "sleepy") as dialler:
        dialler.answer = lambda request: (
            time.sleep(request["time_limit_ms"] / 1000 + 0.1) or first_legal(request)
        )
        clock = {"move_time_ms": 10, "time_bank_ms": 0}
        finished(cluster.admin, schedule(cluster.admin, ["sleepy", "greedy"], games_per_match=2, **clock))
    assert {fault["cause"] for fault in cluster.admin.get("/v1/bots/sleepy/faults").json()["items"]} == {
        "timeout"
    }


def test_nothing_is_forfeited_to_a_closed_lid_or_the_loss_of_redis_or_the_api(cluster):
    def after_some_play(failure):
        before = len(dialler.requests)
        wait_until(lambda: len(dialler.requests) > before + 3, every=0.005)
        with held:
            failure()

    def close_the_lid():
        dialler.answer = lambda _: None
        before = len(dialler.requests)
        wait_until(lambda: len(dialler.requests) > before)
        dialler.unplug()
        dialler.answer = answer_unless_held
        dialler.plug_in()

    def answer_unless_held(request):
        with held:
            time.sleep(0.005)
            return first_legal(request)

    held = threading.Lock()
    with connected(cluster, "steady") as dialler:
        dialler.answer = answer_unless_held
        tournament = schedule(cluster.admin, ["steady", "greedy"], games_per_match=8)
        after_some_play(cluster.redis.start)
        after_some_play(cluster.start_api)
        after_some_play(lambda: None)
        close_the_lid()
        assert len(outcome(cluster, tournament)[0]) == 8


def test_several_loops_and_several_bots_play_side_by_side(cluster):
    with ExitStack() as running:
        for name in "left", "right":
            register(owner := cluster.player(), name)
            loops = [running.enter_context(Dialler(owner, name, poller=poller)) for poller in "ab"]
        names = [verdict(cluster.admin, name)["name"] for name in ("left", "right")]
        tournament = schedule(cluster.admin, names, games_per_match=10, rules={"target_score": 1})
        assert len(outcome(cluster, tournament)[0]) == 10
    assert all(loop.requests for loop in loops)


class GaveUpWaiting(Exception):
    pass


def ask_absent_bot(ctx, *, waits_for_bot):
    checkpoints = iter(range(3))

    def checkpoint():
        if next(checkpoints, None) is None:
            raise GaveUpWaiting

    bot = DialledInBot(ctx, Seat(1, 1, 32, "cup", waits_for_bot), patience=0)
    bot.request(Request(b'{"turns":[]}', 1, 1000), checkpoint)


def test_an_absent_bot_forfeits_only_while_it_could_have_polled_and_its_job_does_not_wait(ctx):
    with pytest.raises(GaveUpWaiting):
        ask_absent_bot(ctx, waits_for_bot=False)
    presence.note_api_is_up(ctx)
    with pytest.raises(RequestFailed) as failure:
        ask_absent_bot(ctx, waits_for_bot=False)
    assert failure.value.cause is Cause.UNREACHABLE
    with pytest.raises(Abandoned):
        ask_absent_bot(ctx, waits_for_bot=True)
    assert ctx.redis.keys("eights:relay:1:request:*") == []


def test_in_a_ladder_an_absent_bots_matches_wait_for_it_and_the_others_are_played(cluster):
    play_ladder(cluster, 3)
