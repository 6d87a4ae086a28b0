import json
import time

import pytest

from eights_service.operations.dialling.relay import Answer, Relay

MINUTE_MS = 60_000


@pytest.fixture
def relay(ctx):
    return Relay(ctx.redis, bot_id=1)


def offer(relay, limit_ms=MINUTE_MS):
    return relay.offer(b'{"turns":[]}', limit_ms, {"version": 1})


def take(relay, poller="", *, answered=False, began_at=None):
    _, request = relay.take(poller, answered=answered, began_at=began_at)
    return request and json.loads(request)["id"]


def age(ctx, request_id, ms):
    for moment in "handed", "sent":
        ctx.redis.hincrby(f"eights:relay:1:request:{request_id}", moment, -ms)


def test_requests_go_out_oldest_first_each_to_one_poller_and_only_the_first_answer_counts(ctx, relay):
    first, second = offer(relay), offer(relay)
    assert [take(relay, poller) for poller in "abc"] == [first, second, None]
    age(ctx, first, 5000)
    assert [relay.answer(first, Answer([move])) for move in ("7H", "8S")] == [True, False]
    assert relay.check(first).state == "handed"
    answer, seconds = relay.wait_for_answer(first)
    assert answer == Answer(["7H"]) and 5 <= seconds < 60


def test_another_bot_neither_gets_a_request_nor_answers_it(ctx, relay):
    other, request_id = Relay(ctx.redis, bot_id=2), offer(relay)
    assert take(other) is None and take(relay) == request_id
    assert not other.answer(request_id, Answer([]))


def test_a_request_that_never_reached_its_poller_is_sent_again_on_the_same_clock(ctx, relay):
    request_id = offer(relay)
    assert take(relay, "a") == request_id
    age(ctx, request_id, MINUTE_MS // 2)
    assert take(relay, "a") == request_id
    age(ctx, request_id, MINUTE_MS // 2 + 1)
    assert take(relay, "a") is None
    assert not relay.answer(request_id, Answer([]))
    assert [relay.check(request_id).state for _ in range(2)] == ["overrun", "lost"]


def test_pollers_with_no_name_are_not_sent_each_others_requests_while_they_work(ctx, relay):
    waiting_since, _ = relay.take("", answered=False, began_at=None)
    request_id = offer(relay)
    assert take(relay) == request_id
    age(ctx, request_id, 5000)
    assert take(relay, answered=True) is None
    assert take(relay, began_at=waiting_since - 6000) is None
    assert take(relay) == request_id


def test_the_clock_does_not_run_while_a_request_waits_for_a_poll(relay):
    request_id = offer(relay, limit_ms=1)
    time.sleep(0.01)
    assert relay.check(request_id).state == "waiting"


def test_everything_that_a_dead_worker_leaves_expires(ctx, relay):
    answered, _ = offer(relay), offer(relay)
    assert take(relay) == answered and relay.answer(answered, Answer([]))
    lives = [ctx.redis.ttl(key) for key in ctx.redis.keys("eights:relay:*")]
    assert lives and min(lives) > 0
