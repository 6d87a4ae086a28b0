from standardwebhooks import Webhook

from tests.support.receivers import receiving
from tests.support.waiting import wait_until
from tests.support.work import RANDOM_BOT, admitted, finished, schedule


def add_webhook(server, tournament, receiver):
    made = server.admin.post(f"/v1/tournaments/{tournament}/webhooks", json={"url": receiver.url})
    assert made.status_code == 201, made.text
    return made.json()


def test_a_ladders_evening_is_told_signed_and_a_receiver_that_hangs_holds_up_nothing(server):
    ladder = schedule(server.admin, ["greedy", "random"], ladder=True, open=True, games_per_match=20)
    path, player = f"/v1/tournaments/{ladder}", server.player()
    with receiving() as receiver, receiving() as hanging:
        hanging.may_answer.clear()
        add_webhook(server, ladder, hanging)
        secret = add_webhook(server, ladder, receiver)["secret"]
        admitted(player, "hooked", source=RANDOM_BOT, tournament=ladder)
        admitted(player, "not-entered", source=RANDOM_BOT)
        player.post("/v1/bots?wait=60", json={"name": "hooked", "source": "def play(view): return 'no'"})
        wait_until(lambda: server.admin.get(f"{path}?wait=10").json()["caught_up"])
        assert server.admin.post(f"{path}/end").ok
        standings = finished(server.admin, ladder)
        [end] = wait_until(lambda: receiver.messages("tournament.ended"))
        assert len({headers["webhook-id"] for _, headers in wait_until(lambda: hanging.calls)}) == 1

    assert [Webhook(secret).verify(body, headers) for body, headers in receiver.calls][-1] == end
    assert [message["text"] for message in receiver.messages("version.checked")] == [
        "Cup: hooked@1 was admitted.",
        "Cup: hooked@2 was rejected.",
    ]
    ranks = {row["bot"]: row["rank"] for row in standings}
    assert {row["bot"]: row["rank"] for row in end["data"]["leaders"]} == ranks
    told = {}
    for change in (
        each for message in receiver.messages("ranks.changed") for each in message["data"]["changes"]
    ):
        assert change["previous_rank"] == told.get(change["bot"], change["previous_rank"])
        told[change["bot"]] = change["rank"]
    assert "hooked" in told and told.items() <= ranks.items()


def test_a_knockouts_hidden_results_are_not_given_away(server):
    later = {"starts_at": "2999-01-01T00:00:00Z", "games_per_match": 2}
    final = schedule(server.admin, ["greedy", "random"], format="knockout", hide_results=True, **later)
    with receiving() as receiver:
        add_webhook(server, final, receiver)
        assert server.admin.post(f"/v1/tournaments/{final}/start").ok
        [end] = wait_until(receiver.messages)
    assert (end["text"], end["data"]["leaders"]) == ("Cup: it has finished.", [])
