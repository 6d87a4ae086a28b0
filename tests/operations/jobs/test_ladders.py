"""Claiming in a ladder, by one slot that keeps count of its time as a real one does."""

from collections import Counter

import pytest

from eights_service.operations.jobs import leases, sweeping
from eights_service.operations.jobs.committing import commit_check, commit_piece
from eights_service.operations.tournaments import scheduling
from tests.operations.jobs.test_committing import READY
from tests.support.jobs import names, play

ONE_ROUND = {"ladder": True, "rules": {"target_score": None}}


class Slot:
    def __init__(self, desk):
        self.desk, self.seconds, self.tables = desk, Counter(), []

    def play(self, seconds=lambda table: 0.1):
        """One piece. False if there is none."""
        sweeping.advance_and_wake(self.desk.ctx)
        if piece := self.desk.claim(seconds_by_bot=self.seconds):
            assert commit_piece(self.desk.ctx, piece, play(piece))
            self.seconds.update({entrant.bot_id: seconds(names(piece)) for entrant in piece.table})
            self.tables.append(names(piece))
        return bool(piece)


@pytest.fixture
def slot(desk):
    return Slot(desk)


def unfinished(desk, bot):
    query = """SELECT count(*) FROM matches m JOIN entrants e ON e.id = ANY(m.entrant_ids)
               JOIN bots b ON b.id = e.bot_id WHERE b.name = %s AND m.status IN ('scheduled', 'running')"""
    return desk.sql(query, bot)[0][0]


def test_a_stream_of_versions_by_one_author_leaves_no_begun_match_behind(desk, slot):
    streamer = desk.player("streamer")
    desk.start([streamer.upload("stream"), "greedy", "random"], games_per_match=10, **ONE_ROUND)

    for _ in range(15):
        streamer.upload("stream")
        slot.play()

    assert slot.tables.count({"greedy", "random"}) == 5


def test_an_author_with_many_bots_gets_the_same_turns_as_one_with_one(desk, slot):
    many = desk.player("many")
    entrants = [*(many.upload(f"many-{number}") for number in range(4)), desk.player("one").upload("one")]
    desk.start(entrants, format="gauntlet", baselines=["greedy"], games_per_match=100, **ONE_ROUND)

    for _ in range(10):
        slot.play()

    assert slot.tables.count({"one", "greedy"}) == 5


def test_a_slow_bot_delays_only_its_own_matches(desk, slot):
    def seconds(table):
        return 2 if "slow" in table else 0.1

    newcomer = desk.player("ada")
    entrants = [desk.player("sam").upload("slow"), newcomer.upload("new"), "greedy", "random", "counter"]
    desk.start(entrants, games_per_match=8, **ONE_ROUND)
    while unfinished(desk, "slow") < unfinished(desk, "new") + 3 and slot.play(seconds):
        pass

    assert (unfinished(desk, "new"), unfinished(desk, "slow")) == (1, 4)
    assert sum("slow" in table for table in slot.tables) <= 2


def test_an_overtaken_versions_piece_is_stopped_by_the_verdict_which_wakes_a_slot(desk):
    desk.start([desk.upload("mine"), "greedy"], **ONE_ROUND)
    piece = desk.claim()
    desk.upload("mine", ready=False)
    commit_check(desk.ctx, desk.claim(), READY, "")
    desk.ctx.redis.flushall()

    sweeping.advance_and_wake(desk.ctx)

    assert not leases.renew(desk.ctx, [piece.job])
    assert desk.ctx.redis.llen("play") == 1
    assert {each.number for each in desk.claim().table if each.name == "mine"} == {2}


def test_an_absent_bots_matches_wait_for_it_until_the_end(desk):
    desk.endpoint("laptop")
    desk.sql("UPDATE versions SET kind = 'dial_in' WHERE kind = 'http'")
    ladder = desk.start(["laptop", "greedy"], games_per_match=2, **ONE_ROUND)
    sweeping.sweep(desk.ctx)
    assert desk.claim("http") is None
    assert desk.tournament(ladder).reason == "Waiting for a bot that is not connected: laptop."

    desk.sql("INSERT INTO presence SELECT id, 'infinity' FROM bots WHERE name = 'laptop'")
    leases.give_back(desk.ctx, desk.claim("http").job)
    desk.sql("DELETE FROM presence")
    assert desk.claim("http") is None

    scheduling.end_ladder(desk.ctx, desk.user, ladder)
    sweeping.sweep(desk.ctx)

    assert desk.claim("http")


def test_a_knockouts_next_stage_wakes_the_queue_that_it_belongs_to(desk):
    desk.start([desk.endpoint("remote"), "greedy", "random"], format="knockout", games_per_match=2)
    desk.ctx.redis.flushall()

    while piece := desk.claim():
        commit_piece(desk.ctx, piece, play(piece))

    assert desk.ctx.redis.llen("http") == 1
    assert "remote" in names(desk.claim("http"))
