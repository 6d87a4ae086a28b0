"""What is told and what fails, with the test in the worker's place."""

from dataclasses import replace
from datetime import UTC, datetime
from ipaddress import ip_network

import pytest

from eights_service.operations.context import Context
from eights_service.operations.jobs.committing import commit_piece
from eights_service.operations.webhooks import delivery
from tests.support.apps import problem, serving_app
from tests.support.jobs import Desk, play
from tests.support.receivers import receiving
from tests.support.work import schedule


@pytest.fixture
def app(settings):
    with serving_app(
        settings, bot_networks=(ip_network("127.0.0.0/8"),), max_webhooks_per_tournament=2
    ) as served:
        yield served


@pytest.fixture
def receiver():
    with receiving() as running:
        yield running


def cancelled_with_webhook(client, receiver, **fields):
    """The webhook's path."""
    path = f"/v1/tournaments/{schedule(client, ['greedy', 'random'])}"
    made = client.post(f"{path}/webhooks", json={"url": receiver.url, **fields})
    assert client.post(f"{path}/cancel").ok
    return made.headers["Location"]


def send_what_is_due(ctx):
    while webhook := delivery.claim(ctx):
        delivery.deliver(ctx, webhook)


def end_pauses(app):
    app.sql("UPDATE webhooks SET held_until = now()")


def hook(app, tournament, receiver):
    assert app.admin.post(f"/v1/tournaments/{tournament}/webhooks", json={"url": receiver.url}).ok


def test_a_verdict_is_told_if_it_came_after_the_webhook_whenever_the_version_did(app, receiver):
    desk = Desk(app.ctx)
    entrants = [desk.upload("settled"), desk.upload("pending", ready=False), desk.upload("rechecked")]
    desk.upload("elsewhere", ready=False)
    hook(app, desk.start(entrants, starts_at=datetime(2999, 1, 1, tzinfo=UTC)), receiver)
    assert app.admin.post("/v1/bots/rechecked/recheck").ok
    send_what_is_due(app.ctx)
    assert receiver.calls == []

    desk.sql("UPDATE versions SET status = 'ready' WHERE status = 'checking'")
    send_what_is_due(app.ctx)
    told = [message["text"] for message in receiver.messages()]
    assert told == ["Cup: pending@1 was admitted.", "Cup: rechecked@1 was admitted."]


def test_a_round_robins_ranks_are_told_now_and_then_as_it_plays_and_before_its_end(app, receiver):
    desk = Desk(app.ctx)
    hook(app, cup := desk.start(["random", "greedy", "counter"], games_per_match=40), receiver)
    commit_piece(app.ctx, piece := desk.claim(), play(piece))
    app.sql("UPDATE webhooks SET held_until = now() - interval '1 minute'")
    send_what_is_due(app.ctx)
    [first] = receiver.messages()
    assert [each["previous_rank"] for each in first["data"]["changes"]] == [None, None]

    while piece := desk.claim():
        commit_piece(app.ctx, piece, play(piece))
    send_what_is_due(app.ctx)
    *moves, end = receiver.messages()
    told = {each["bot"]: each["rank"] for message in moves for each in message["data"]["changes"]}
    standings = app.admin.get(f"/v1/tournaments/{cup}/standings").json()["items"]
    assert (told, end["type"]) == ({row["bot"]: row["rank"] for row in standings}, "tournament.ended")


def test_a_failed_message_is_tried_again_unchanged_after_the_pause_that_was_asked_for(app, receiver):
    webhook = cancelled_with_webhook(app.admin, receiver)
    receiver.status, receiver.retry_after = 429, "3000"
    send_what_is_due(app.ctx)
    assert app.admin.get(webhook).json()["last_error"] == "It answered with status 429."
    assert app.sql("SELECT held_until > now() + '40 minutes' FROM webhooks") == [(True,)]

    receiver.status = 200
    end_pauses(app)
    send_what_is_due(app.ctx)
    assert (
        len(receiver.calls) == 2 and len({(body, sent["webhook-id"]) for body, sent in receiver.calls}) == 1
    )
    assert receiver.messages()[0]["text"] == "Cup: it was cancelled."
    shown = app.admin.get(webhook).json()
    assert shown["delivered_at"] and shown["last_error"] is None


def test_a_message_that_always_fails_is_given_up(app, receiver):
    webhook, receiver.status = cancelled_with_webhook(app.admin, receiver), 302
    for _ in range(len(delivery.PAUSES_SECONDS) + 3):
        end_pauses(app)
        send_what_is_due(app.ctx)
    assert len(receiver.calls) == len(delivery.PAUSES_SECONDS) + 1
    assert "given up" in app.admin.get(webhook).json()["last_error"]


def test_the_message_of_a_worker_that_stood_still_is_sent_by_another_and_not_by_both(app, receiver):
    cancelled_with_webhook(app.admin, receiver)
    abandoned = delivery.claim(app.ctx)
    assert delivery.claim(app.ctx) is None
    end_pauses(app)
    send_what_is_due(app.ctx)
    delivery.deliver(app.ctx, abandoned)
    assert len(receiver.calls) == 1


def test_an_event_that_was_not_asked_for_is_not_sent(app, receiver):
    cancelled_with_webhook(app.admin, receiver, events=["ranks.changed"])
    send_what_is_due(app.ctx)
    assert receiver.calls == []


def test_the_address_is_checked_again_at_every_call(app, receiver):
    webhook = cancelled_with_webhook(app.admin, receiver)
    send_what_is_due(stricter := Context(replace(app.ctx.settings, bot_networks=())))
    stricter.db.close()
    assert receiver.calls == [] and "could not be called" in app.admin.get(webhook).json()["last_error"]


def test_nothing_is_sent_for_an_organiser_who_has_been_disabled(app, receiver):
    webhook = cancelled_with_webhook(player := app.player(), receiver)
    assert app.admin.patch(f"/v1/users/{player.name}", json={"disabled": True}).ok
    send_what_is_due(app.ctx)
    assert receiver.calls == [] and "no longer manages" in app.admin.get(webhook).json()["last_error"]


def test_a_message_loses_no_tries_while_its_organiser_is_disabled(app, receiver):
    cancelled_with_webhook(player := app.player(), receiver)
    receiver.status = 500
    send_what_is_due(app.ctx)
    assert app.admin.patch(f"/v1/users/{player.name}", json={"disabled": True}).ok
    end_pauses(app)
    send_what_is_due(app.ctx)
    assert app.sql("SELECT max(failures) FROM webhooks") == [(1,)]


def test_only_the_organiser_sees_or_changes_them_and_only_so_many(app, receiver):
    webhook = cancelled_with_webhook(organiser := app.player(), receiver)
    every, other = webhook.rpartition("/")[0], app.player()
    for answer in (
        other.get(every),
        other.get(webhook),
        other.delete(webhook),
        other.post(every, json={"url": "x"}),
    ):
        problem(answer, 403)
    own = f"/v1/tournaments/{schedule(other, ['greedy', 'random'])}/webhooks"
    problem(other.delete(f"{own}/{organiser.get(webhook).json()['id']}"), 404)

    assert "url" in problem(organiser.post(every, json={"url": "ftp://127.0.0.1/"}), 422)["errors"]
    assert "already" in problem(organiser.post(every, json={"url": receiver.url}), 409)["detail"]
    assert organiser.post(every, json={"url": f"{receiver.url}/2"}).status_code == 201
    assert "EIGHTS_MAX" in problem(organiser.post(every, json={"url": f"{receiver.url}/3"}), 409)["detail"]
    assert organiser.delete(webhook).status_code == 204
    assert [each["url"] for each in organiser.get(every).json()["items"]] == [f"{receiver.url}/2"]
