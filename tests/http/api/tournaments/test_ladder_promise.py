"""Whenever a ladder is caught up, its standings are those of a plain tournament of its current versions."""

import random

import pytest

from eights.verification import verify
from eights_service.operations.jobs.committing import commit_piece
from eights_service.operations.jobs.sweeping import sweep
from eights_service.operations.tournaments.following import prune_ladders
from eights_service.operations.tournaments.lifecycle import advance_due
from tests.support.jobs import Desk, play
from tests.support.ladders import QUICK, Ladder, play_pieces
from tests.support.results import published
from tests.support.tournaments import Cup, ok, ready, submit

SHAPES = {
    "round robin": {},
    "three seats": {"table_size": 3, "games_per_match": 3},
    "balanced": {"matches_per_entrant": 2},
    "gauntlet": {"format": "gauntlet", "baselines": ["counter", "random"]},
}


class Evening:
    """Authors and workers who act in any order. It keeps its own account of what should be playing."""

    def __init__(self, app, shape, luck):
        self.app, self.shape, self.luck, self.desk = app, {**shape, "seed": "promise"}, luck, Desk(app.ctx)
        self.verdicts = {ready(app, app.admin): ["ready"] for _ in range(6)}
        self.entered = dict.fromkeys(list(self.verdicts)[:5])
        self.ladder = Ladder(app, entrants=[*self.entered, "greedy"], **self.shape)
        self.in_hand = []
        advance_due(app.ctx)

    def submit(self, bot):
        submit(self.app.admin, bot)
        self.verdicts[bot].append("checking")

    def give_a_verdict(self, bot):
        waiting = [at for at, status in enumerate(self.verdicts[bot]) if status == "checking"]
        if waiting:
            at, status = self.luck.choice(waiting), self.luck.choice(["ready", "ready", "rejected"])
            self.verdicts[bot][at] = status
            query = """UPDATE versions SET status = %s
                       WHERE number = %s AND bot_id = (SELECT id FROM bots WHERE name = %s)"""
            self.app.sql(query, status, at + 1, bot)

    def join_or_leave(self, bot):
        if bot in self.entered:
            ok(self.app.admin.delete(f"{self.ladder.path}/entrants/{bot}"), 204)
            del self.entered[bot]
        else:
            self.entered[bot] = self.luck.choice([None, None, 1])
            ok(self.ladder.join(self.app.admin, f"{bot}@1" if self.entered[bot] else bot), 201)

    def claim(self, _):
        advance_due(self.app.ctx)
        self.in_hand += [piece for _ in range(4) if hasattr(piece := self.desk.claim(), "match")]

    def commit(self, _):
        self.luck.shuffle(self.in_hand)
        for piece in self.in_hand[:5]:
            commit_piece(self.app.ctx, piece, play(piece))
        del self.in_hand[:4]

    def crash(self, _):
        self.desk.let_time_pass()
        sweep(self.app.ctx)
        prune_ladders(self.app.ctx)

    def go_on(self, steps):
        acts = [self.submit, self.give_a_verdict, self.claim, self.commit] * 2
        for _ in range(steps):
            self.luck.choice([*acts, self.join_or_leave, self.crash])(self.luck.choice(list(self.verdicts)))
            shown = self.ladder.standings()
            assert {row["bot"] for row in shown["items"]} == {*self.entered, "greedy"}
            if shown["caught_up"]:
                assert {f"{row['bot']}@{row['version']}" for row in shown["items"]} == set(self.current())

    def settle_down(self):
        for bot, statuses in self.verdicts.items():
            while "checking" in statuses:
                self.give_a_verdict(bot)
        self.crash(None)
        self.ladder.catch_up()

    def current(self):
        def newest(bot):
            return max(number for number, status in enumerate(self.verdicts[bot], 1) if status == "ready")

        return [*(f"{bot}@{asked or newest(bot)}" for bot, asked in self.entered.items()), "greedy@1"]

    def plain_standings(self):
        plain = Cup(self.app.admin, entrants=self.current(), **{**QUICK, **self.shape})
        play_pieces(self.app)
        return plain.read("/standings")


def figures(standings):
    return [{**row, "previous_rank": None} for row in standings["items"]]


@pytest.mark.parametrize("shape", SHAPES)
def test_a_ladder_equals_a_plain_tournament_whatever_the_order_of_events(start_app, shape):
    app = start_app(max_old_versions_per_ladder_entrant=1, lease_seconds=600)
    evening = Evening(app, SHAPES[shape], random.Random(shape))

    for _ in range(2):
        evening.go_on(steps=30)
        evening.settle_down()
        plain = evening.plain_standings()
        assert figures(evening.ladder.standings()) == figures(plain)

    assert max(row["version"] for row in plain["items"]) > 1
    assert ok(evening.ladder.post("/end"))["status"] == "finished"
    assert evening.ladder.standings()["first_place"] == plain["first_place"]
    assert verify(**published(app.admin, evening.ladder.id)).games
