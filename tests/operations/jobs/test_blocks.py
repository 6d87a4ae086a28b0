"""Short matches between light bots are claimed, counted and committed together."""

from collections import Counter
from dataclasses import replace
from itertools import combinations

import pytest

from eights.arena.uploads import MEGABYTE, table_memory
from eights_service.operations.jobs import blocks, leases, memory
from eights_service.operations.jobs.committing import commit_piece
from eights_service.operations.jobs.sharing import Straggler
from eights_service.store import jobs
from eights_service.store.companions import Uncut
from eights_service.store.pieces import Pace, Seated
from tests.support.jobs import WORKER, names, play

LIGHT = 0.0002
QUICK = {"games_per_match": 6, "rules": {"target_score": None}}
TWO_SLOTS = replace(WORKER, slots=2)


def class_of(desk, count, **terms):
    students = [desk.upload(f"{desk.user.name}-{number}") for number in range(count)]
    tournament = desk.start(students, **QUICK | terms)
    desk.set_pace(LIGHT)
    return tournament


def everyone(piece):
    return {entrant.name for entrant in piece.entrants}


@pytest.fixture
def room_for(monkeypatch):
    def set_budget(uploads):
        monkeypatch.setattr(memory, "budget", lambda *_: table_memory(uploads) + MEGABYTE)
        monkeypatch.setattr(memory, "for_idle_processes", lambda *_: 0)

    return set_budget


def stored(desk, tournament):
    """All that commits write, by the order of the matches."""
    query = """
        SELECT m.status, deals_cut, deals_done, stored_bytes,
            array(SELECT ARRAY[shares, points] FROM entrant_tallies WHERE match_id = m.id
                ORDER BY entrant_id),
            array(SELECT ARRAY[shares, squares] FROM pair_tallies WHERE match_id = m.id ORDER BY 1)
        FROM matches m WHERE tournament_id = %s ORDER BY id
    """
    whole = desk.sql("SELECT status, games_done, stored_bytes FROM tournaments WHERE id = %s", tournament)
    return desk.games(tournament), desk.sql(query, tournament), whole


@pytest.mark.parametrize("seats", [2, 3])
def test_blocks_store_what_single_pieces_do(desk, room_for, seats):
    students, results, claims = [desk.upload(f"student-{number}") for number in range(7)], [], []
    for uploads in (seats, 7):
        room_for(uploads)
        cup = desk.start([*students, "greedy"], table_size=seats, **QUICK)
        desk.set_pace(LIGHT)
        claims.append(0)
        while piece := desk.claim():
            assert blocks.count_uploads(piece.entrants) == piece.job.uploads <= uploads
            assert commit_piece(desk.ctx, piece, play(piece))
            claims[-1] += 1
        results.append(stored(desk, cup))
    assert results[0] == results[1]
    assert desk.tournament(cup).status == "finished"
    assert claims[0] > 2 * claims[1]


def test_a_block_is_a_few_entrants_who_have_all_yet_to_meet(desk, room_for):
    room_for(7)
    class_of(desk, 12)
    piece = desk.claim()
    assert {frozenset(names(each)) for each in piece.block} == set(
        map(frozenset, combinations(everyone(piece), 2))
    )
    assert [each.job.deals for each in piece.block] == [range(3)] * 10


def test_the_slots_share_the_memory_but_for_one_table_and_a_player_has_half_of_it(desk, room_for):
    room_for(16)
    class_of(desk, 20)
    assert [len(piece.entrants) for piece in desk.claim_all(worker=TWO_SLOTS)] == [7, 7, 2]
    desk.sql("UPDATE tournaments SET status = 'cancelled'")
    desk.sql("DELETE FROM jobs")
    class_of(desk.player("pat"), 20)
    assert [len(piece.entrants) for piece in desk.claim_all(worker=TWO_SLOTS)] == [4, 4]


def test_a_small_budget_still_gives_blocks_of_three(desk, room_for):
    room_for(6)
    class_of(desk, 20)
    assert [len(piece.entrants) for piece in desk.claim_all(worker=TWO_SLOTS)] == [3, 3]


def test_a_block_takes_no_memory_that_is_being_freed_for_another(desk, room_for):
    room_for(5)
    students = [desk.upload(f"student-{number}") for number in range(5)]
    desk.start(students[:3], table_size=3, games_per_match=3)
    desk.claim()
    pat = desk.player("pat")
    pat.start([pat.upload(f"big-{number}") for number in range(4)], table_size=4, games_per_match=4)
    desk.start(["greedy", "random", *students[3:]], **QUICK)
    desk.set_pace(LIGHT)
    assert everyone(desk.claim()) == {"greedy", "random"}


def test_a_block_counts_as_one_job(desk):
    class_of(desk, 4)
    piece = desk.claim()
    assert len(piece.block) == 6
    with desk.ctx.db.connection() as conn:
        for found in (
            jobs.leased(conn, "play"),
            jobs.of_queue(conn, "play"),
            jobs.with_uploads_on(conn, "here"),
        ):
            assert [(job.id, job.uploads) for job in found] == [(piece.job.id, 4)]
        assert jobs.backlog(conn).running == 1


@pytest.mark.parametrize("pace", [0.01, None])
def test_a_bot_that_is_heavy_or_unmeasured_plays_alone(desk, pace):
    class_of(desk, 6)
    desk.set_pace(pace or 9, "admin-2")
    desk.sql("DELETE FROM paces WHERE seconds_per_game = 9")
    claimed = desk.claim_all()
    assert {len(piece.block) for piece in claimed if "admin-2" in everyone(piece)} == {1}
    assert max(len(piece.block) for piece in claimed) == 10


def test_a_bot_that_has_turned_slow_is_in_no_further_block(desk, room_for):
    room_for(3)
    class_of(desk, 8)
    first = desk.claim()
    room_for(100)
    desk.age_jobs(jobs.LONG_SECONDS)
    slow = first.table[0]
    later = desk.claim(stragglers=[Straggler(first.job, slow.entrant_id, slow.author_id)])
    assert later.companions
    assert slow.name not in everyone(later)


@pytest.mark.parametrize(
    "terms", [{"games_per_match": 600}, {"format": "gauntlet", "baselines": ["greedy", "random"]}]
)
def test_long_matches_and_those_that_share_their_cards_are_played_alone(desk, terms):
    class_of(desk, 3, **terms)
    assert {len(piece.block) for piece in desk.claim_all()} == {1}


def test_a_lost_block_is_played_again_a_piece_at_a_time_and_its_late_commit_stores_nothing(desk):
    cup = class_of(desk, 3)
    lost = desk.claim()
    desk.let_time_pass()
    leases.take_back_expired(desk.ctx)
    again = desk.claim_all()
    assert [(len(piece.block), piece.job.uploads, piece.job.attempt) for piece in again] == [(1, 2, 1)] * 3
    assert not commit_piece(desk.ctx, lost, play(lost))
    assert not desk.games(cup)
    assert {match: games for piece in again for match, games in play(piece).games.items()} == play(lost).games


def test_the_pieces_that_are_still_held_and_wanted_are_stored(desk):
    cup = class_of(desk, 4)
    piece = desk.claim()
    given_back, cancelled, *rest = piece.block
    leases.give_back(desk.ctx, given_back.job)
    desk.sql("UPDATE matches SET status = 'cancelled' WHERE id = %s", cancelled.match.id)

    assert leases.renew(desk.ctx, [each.job for each in piece.block]) == [each.job for each in rest]
    assert not commit_piece(desk.ctx, piece, play(piece))

    assert len(desk.games(cup)) == desk.tournament(cup).games_done == 4 * 6
    assert Counter(desk.sql("SELECT outcome, games FROM attempts")) == {
        ("stored", 6): 4,
        ("given_back", 0): 2,
    }
    assert [each.match.id for each in desk.claim_all()] == [given_back.match.id]


def test_a_block_is_recalled_whole(desk):
    class_of(desk, 3)
    piece = desk.claim()
    with desk.ctx.db.connection() as conn:
        jobs.recall(conn, [piece.job.id])
    assert leases.renew(desk.ctx, [each.job for each in piece.block]) == []


@pytest.mark.parametrize(
    ("deals", "pace", "matches"),
    [(10, Pace(LIGHT, 0), 28), (200, Pace(1e-6, 0), 6), (50, Pace(0.001, 0), 5), (10, Pace(1e-6, 0.3), 3)],
)
def test_a_block_keeps_to_its_games_and_its_time(deals, pace, matches):
    seated = {number: Seated(number, number, number, "bot", 1, "uploaded", None, pace) for number in range(8)}
    first, *others = [Uncut(id_, list(pair), deals) for id_, pair in enumerate(combinations(seated, 2))]
    chosen = blocks.choose_companions(first, others, seated, uploads=8, seconds=1.05)
    assert 1 + len(chosen) == matches
