"""A person plays. The API has no workers here, so the test does their jobs, with real sandboxes."""

import json
import random
import re
import secrets
from contextlib import closing
from types import SimpleNamespace

import pytest

from eights import View
from eights.engine.rulesets import RULESETS
from eights_service.operations.jobs import leases, sweeping
from eights_service.operations.practice import playing
from eights_workers.bots import BotMaker
from eights_workers.leases import LeaseRenewer, StopOrder
from eights_workers.running import Run
from tests.support.apps import problem
from tests.support.endpoints import StubEndpoint
from tests.support.jobs import Desk
from tests.support.tournaments import ok, ready

COUNTS_ITS_TURNS = """
turns = []

def play(view):
    turns.append(view.turn)
    assert turns == list(range(1, view.turn + 1)), turns
    return view.legal_moves[-1]
"""


class Table:
    def __init__(self, client, opponents=("greedy",), work=lambda: None, **fields):
        self.client, self.work = client, work
        made = ok(client.post("/v1/practice?wait=0", json={"opponents": list(opponents), **fields}), 201)
        self.path = f"/v1/practice/{made['id']}"
        self.game = self._thought(made)

    def _thought(self, game):
        if game["thinking"]:
            self.work()
            return self.read()
        return game

    def read(self):
        return ok(self.client.get(self.path))

    def post(self, part, **body):
        return self.client.post(f"{self.path}/{part}?wait=0", json=body)

    def move(self):
        self.game = self._thought(ok(self.post("moves", move=self.game["view"]["legal_moves"][0])))

    def hint(self, bot):
        return self._thought(ok(self.post("hint", bot=bot)))["hint"]

    def play_until(self, condition):
        while not condition(self.game):
            self.move()
        return self.game

    def finish(self):
        return self.play_until(lambda game: game["over"])


def has_a_choice(game):
    return len(game["view"]["legal_moves"]) > 1


@pytest.fixture(autouse=True)
def same_cards_every_time(monkeypatch):
    seeded = SimpleNamespace(token_hex=secrets.token_hex, token_bytes=random.Random(1).randbytes)
    monkeypatch.setattr(playing, "secrets", seeded)


@pytest.fixture(scope="module")
def work(app):
    """Does every job that is waiting, as a slot would."""
    desk, renewer = Desk(app.ctx), LeaseRenewer(app.ctx, StopOrder())
    with closing(BotMaker(app.ctx)) as maker:

        def do_all():
            while claimed := desk.claim("play") or desk.claim("http"):
                Run(app.ctx, renewer, maker, claimed)()

        yield do_all


@pytest.mark.parametrize(("ruleset", "seats"), [(name, 2 + n % 4) for n, name in enumerate(RULESETS)])
def test_a_guest_plays_every_ruleset_to_its_end_and_the_replay_bears_it_out(app, ruleset, seats):
    opponents = (["greedy", "random"] * 4)[: seats - 1]
    table = Table(app.anonymous, opponents, ruleset=ruleset, rules={"target_score": 1})

    ended = table.finish()

    rounds = ok(app.anonymous.get(f"{table.path}/replay"))["rounds"]
    assert ended["totals"] == rounds[-1]["totals"]
    assert ended["winners"] == [s for s in range(seats) if ended["totals"][s] == min(ended["totals"])]
    problem(table.post("moves", move="draw"), 409)


def test_no_hidden_card_is_shown_before_its_round_has_ended(app):
    table = Table(app.anonymous, ["greedy"] * 7, rules={"target_score": 1000, "reshuffle": False})

    while table.game["view"]["round"] == 1:
        secret = playing.get(app.ctx, None, table.game["id"]).round_in_play
        theirs = {card for hand in secret.hands[1:] for card in hand}
        theirs |= {event.card for event in secret.events if event.type != "play" and event.seat}
        theirs -= {event.card for event in secret.events if event.type == "play"}
        shown = json.dumps([table.game, ok(app.anonymous.get(f"{table.path}/replay"))])
        assert theirs and theirs.isdisjoint(re.findall(r'"(\w\w)["\W]', shown))
        assert View.from_json(table.game["view"]).seat == 0
        table.move()

    assert "totals" not in table.game
    assert len(ok(app.anonymous.get(f"{table.path}/replay"))["rounds"]) == 1


def test_an_illegal_or_repeated_move_changes_nothing(app):
    table = Table(app.player())
    before, legal = table.read(), table.game["view"]["legal_moves"]

    for move in ("pass" if "pass" not in legal else "draw", "", "ten of cups"):
        assert legal[0] in problem(table.post("moves", move=move), 422)["errors"]["move"]
    assert table.read() == before

    after = ok(table.post("moves", move=legal[0], step=before["step"]))
    problem(table.post("moves", move=after["view"]["legal_moves"][0], step=before["step"]), 409)
    assert table.read()["view"] == after["view"]


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"opponents": []}, "opponents"),
        ({"opponents": ["greedy"] * 8}, "opponents"),
        ({"opponents": ["nobody"]}, "opponents"),
        ({"opponents": ["greedy@2"]}, "opponents"),
        ({"opponents": ["greedy"], "ruleset": "poker"}, "ruleset"),
        ({"opponents": ["greedy"] * 7, "rules": {"hand_size": 20}}, "rules.hand_size"),
    ],
)
def test_a_bad_request_names_its_field(app, body, field):
    assert list(problem(app.anonymous.post("/v1/practice", json=body), 422)["errors"]) == [field]


def test_an_upload_remembers_its_round_beside_a_house_bot_and_an_endpoint(app, work):
    player = app.player()
    with StubEndpoint() as stub:
        opponents = [ready(app, player, source=COUNTS_ITS_TURNS), "counter", ready(app, player, url=stub.url)]
        table = Table(player, opponents, work, rules={"target_score": 1000})

        game = table.play_until(lambda game: game["view"]["round"] == 3)

        assert stub.received
    assert game["faults"] == []
    assert app.sql("SELECT (SELECT count(*) FROM games), (SELECT count(*) FROM jobs)") == [(0, 0)]


def test_a_bots_fault_is_told_to_its_owner_alone_and_only_after_the_round(app, work):
    owner = app.player()
    faulty = ready(app, owner, source="def play(view):\n    raise ValueError(view.hand)\n")
    ok(owner.put(f"/v1/bots/{faulty}/practice"), 204)
    own, others = (Table(each, [faulty], work, rules={"target_score": 30}) for each in (owner, app.player()))

    while not own.game["over"]:
        for fault in own.game["faults"]:
            assert (fault["message"] is None) == (fault["round"] == own.game["view"]["round"])
        own.move()

    [fault], [same] = own.game["faults"], others.finish()["faults"]
    assert (fault["seat"], fault["cause"], own.game["winners"]) == (1, "exception", [0])
    assert "ValueError" in fault["message"]
    assert same["message"] is None


def test_a_hint_is_a_bots_move_in_ones_own_position_and_lasts_until_one_moves(app, work):
    player = app.player()
    mine = ready(app, player, source=COUNTS_ITS_TURNS.replace("assert", "# assert"))
    table = Table(player, work=work, rules={"target_score": 1000})
    before = table.play_until(has_a_choice)

    assert table.hint("greedy")["move"] in before["view"]["legal_moves"]
    assert table.hint(mine) == {
        "bot": mine,
        "version": 1,
        "move": before["view"]["legal_moves"][-1],
        "fault": None,
    }
    assert table.read()["view"] == before["view"]

    assert ok(table.post("hint", bot=mine))["thinking"]
    table.move()
    assert (table.game["hint"], Desk(app.ctx).claim()) == (None, None)


def test_others_bots_can_be_played_only_by_users_and_while_they_are_opened(app):
    owner, other = app.player(), app.player()
    champion = ready(app, owner)
    switch = f"/v1/bots/{champion}/practice"

    def may_play(client):
        listed = champion in [each["bot"] for each in ok(client.get("/v1/opponents?limit=1000"))["items"]]
        answer = client.post("/v1/practice?wait=0", json={"opponents": [champion]})
        assert answer.status_code == (201 if listed else 403)
        if listed:
            ok(client.delete(answer.headers["Location"]), 204)
        return listed

    assert [may_play(each) for each in (owner, other, app.anonymous)] == [True, False, False]
    problem(other.put(switch), 403)
    ok(app.admin.put(switch), 204)
    assert [may_play(each) for each in (owner, other, app.anonymous)] == [True, True, False]
    ok(owner.delete(switch), 204)
    assert not may_play(other)


def test_a_users_game_is_theirs_alone_and_outlasts_a_restart(start_app):
    app = start_app()
    table = Table(app.player())
    table.move()
    for stranger in (app.player(), app.admin, app.anonymous):
        problem(stranger.get(table.path), 404)

    table.client.url = start_app(public_read=False).url

    assert table.read()["view"] == table.game["view"]
    problem(type(table.client)(table.client.url).post("/v1/practice", json={"opponents": ["greedy"]}), 401)


def test_games_are_limited_in_number_and_age(start_app):
    app = start_app(
        max_practice_games_per_user=2, max_practice_games_per_address=3, max_guest_practice_games=2
    )
    player = app.player()
    first, second = Table(player), Table(player)
    first.move()
    own = [first, second, Table(player)]
    guests = [Table(app.anonymous) for _ in range(4)]

    def kept(tables):
        return [each.client.get(each.path).ok for each in tables]

    assert (kept(own), kept(guests)) == ([True, False, True], [False, True, True, True])
    app.sql("UPDATE practice_games SET moved_at = now() - interval '8 days' WHERE id = %s", first.game["id"])
    sweeping.tidy(app.ctx)
    assert (kept(own), kept(guests)) == ([False, False, True], [False, False, True, True])
    assert [each["id"] for each in ok(player.get("/v1/practice"))["items"]] == [own[2].game["id"]]


def waiting_for_a_bot(client):
    table = Table(client, ["counter"], rules={"target_score": 1000})
    table.play_until(lambda game: game["thinking"])
    return table


def test_all_practice_together_gets_one_users_share_and_a_user_one_job(start_app):
    app = start_app(lease_seconds=600)
    desk, keen = Desk(app.ctx), app.player()
    for client in (keen, keen, keen, app.player(), app.player(), app.anonymous):
        waiting_for_a_bot(client)
    desk.start(games_per_match=100)

    jobs = [desk.claim().job for _ in range(10)]

    assert sum(bool(job.practice_id) for job in jobs[:6]) == 3
    assert sum(bool(job.practice_id) for job in jobs) == 4


def test_a_game_goes_on_when_its_worker_dies_or_its_job_cannot_be_done(start_app):
    app = start_app(lease_seconds=600)
    desk, table = Desk(app.ctx), waiting_for_a_bot(app.player())
    problem(table.post("moves", move="draw"), 409)
    assert desk.claim()
    desk.let_time_pass()
    sweeping.sweep(app.ctx)

    for _ in range(leases.MOST_ERRORS):
        leases.report_error(app.ctx, desk.claim().job, "ValueError")
        desk.let_time_pass()

    game = table.read()
    assert (game["thinking"], [fault["seat"] for fault in game["faults"]]) == (False, [1])
    assert game["view"]["legal_moves"]
