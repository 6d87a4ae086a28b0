from collections import Counter

import pytest

from eights_service.operations.jobs import leases
from eights_service.operations.jobs.claiming import Check
from eights_service.operations.jobs.committing import commit_piece
from eights_service.operations.jobs.sharing import PLACES, Straggler
from eights_service.operations.jobs.sweeping import sweep
from eights_service.store import queues
from eights_service.store.jobs import LONG_SECONDS
from tests.support.jobs import names, play

MANY = {"games_per_match": 10_000}


@pytest.fixture
def hog(desk):
    return desk.player("hog")


@pytest.fixture
def other(desk):
    return desk.player("other")


def fill_a_play_slot(desk, author=None):
    """Claims as a slot does when every job sleeps for ever. In a piece, the author's bot is the sleeper."""
    held = []
    while len(held) < PLACES and (claimed := desk.claim(stragglers=held)):
        job = claimed.job
        if isinstance(claimed, Check):
            held.append(Straggler(job, None, job.owner_id))
        elif sleepers := [each for each in claimed.table if author in (None, each.author_id)]:
            held.append(Straggler(job, sleepers[0].entrant_id, sleepers[0].author_id or job.owner_id))
        else:
            commit_piece(desk.ctx, claimed, play(claimed))
        desk.age_jobs(LONG_SECONDS)
    return held


@pytest.mark.parametrize("queue", ["play", "http"])
def test_five_tournaments_and_many_admissions_get_no_more_slots_than_one_tournament(desk, hog, other, queue):
    submit = {"play": type(desk).upload, "http": type(desk).endpoint}[queue]
    for number in range(5):
        hog.start([submit(hog, f"slow-{number}"), "greedy"], **MANY)
        submit(hog, f"new-{number}", ready=False)
    other.start([submit(other, "quick"), "greedy"], **MANY)

    owners = Counter(desk.claim(queue).job.owner_id for _ in range(8))

    assert owners == {hog.user.id: 4, other.user.id: 4}


def test_a_slot_turns_to_whoever_has_had_least_of_its_time(desk, hog, other):
    hog.start(**MANY)
    other.start(**MANY)

    for most, least in [(hog, other), (other, hog)] * 3:
        piece = desk.claim(seconds_by_owner={most.user.id: 2.0, least.user.id: 0.1})
        assert piece.job.owner_id == least.user.id
        commit_piece(desk.ctx, piece, play(piece))


def test_a_busy_slot_turns_to_a_newcomer_only_from_an_owner_who_has_another(desk, hog, other):
    hog.start(**MANY)
    first = desk.claim().job
    other.start(**MANY)
    assert desk.claim(foreground=first) is None

    desk.claim()
    desk.sql("UPDATE jobs SET owner_id = %s", hog.user.id)

    assert desk.claim(foreground=first).job.owner_id == other.user.id
    assert desk.claim(foreground=first) is None


def test_a_players_sleepers_leave_most_of_a_slots_places_to_others(desk, hog, other):
    for number in range(5):
        hog.start([hog.upload(f"sleeper-{number}"), "greedy"], move_time_ms=600_000, **MANY)
    for number in range(10):
        hog.upload(f"new-{number}", ready=False)

    held = fill_a_play_slot(desk)
    other.upload("mine", ready=False)

    assert Counter(each.entrant_id is None for each in held) == {False: 2, True: 1}
    assert desk.claim(stragglers=held).version.name == "mine"


def test_a_players_sleepers_hold_up_only_their_own_matches_in_an_admins_tournament(desk, hog):
    sleepers = [hog.upload(f"sleeper-{number}") for number in range(10)]
    cup = desk.start([*sleepers, "greedy", "random", "counter"], games_per_match=4)

    held = fill_a_play_slot(desk, hog.user.id)

    assert len(held) == 2
    assert desk.tournament(cup).games_done == 3 * 4


def test_jobs_in_the_background_do_not_cost_their_tournament_its_turn(desk, other):
    cup = desk.start([desk.upload("slow"), "greedy", "random"], **MANY)
    desk.claim(), desk.claim()
    desk.age_jobs(LONG_SECONDS)
    other.start(**MANY)

    assert desk.claim(seconds_by_owner={other.user.id: 1.0}).job.tournament_id == cup


def test_a_player_gets_half_of_the_http_slots_that_are_open_to_all(desk, hog, other):
    for number in range(5):
        hog.start([hog.endpoint(f"slow-{number}", max_concurrency=64), "greedy"], **MANY)
    assert len(desk.claim_all("http")) == 12

    other.start([other.endpoint("quick", max_concurrency=64), "greedy"], **MANY)
    assert len(desk.claim_all("http")) == 12

    hog.endpoint("new", ready=False)
    desk.start([desk.endpoint("remote"), "greedy"], **MANY)
    assert len(desk.claim_all("http")) == 2


def test_a_players_endpoints_leave_http_slots_to_the_rest_of_an_admins_tournament(desk, hog, other):
    slow = [hog.endpoint(f"slow-{number}", max_concurrency=64) for number in range(6)]
    desk.start([*slow, other.endpoint("quick"), "greedy"], **MANY)

    tables = [names(piece) for piece in desk.claim_all("http")]

    assert sum(not table.isdisjoint(slow) for table in tables) == 8
    assert {"quick", "greedy"} in tables


def test_disabling_a_player_stops_their_jobs_and_enabling_resumes_them(desk, hog):
    own = hog.start([hog.upload("mine"), "greedy"], games_per_match=4)
    hog.upload("new", ready=False)
    hog.upload("newer", ready=False)
    running = [desk.claim().job, desk.claim().job]

    hog.set_disabled(True)

    assert [leases.renew(desk.ctx, [job]) for job in running] == [[], []]
    for job in running:
        leases.give_back(desk.ctx, job)
    sweep(desk.ctx)
    assert desk.claim() is None
    with desk.ctx.db.connection() as conn:
        assert queues.with_work(conn) == []

    hog.set_disabled(False)

    assert Counter(each.job.tournament_id for each in desk.claim_all()) == {own: 2, None: 2}


def test_a_disabled_players_bot_plays_on_in_an_admins_tournament(desk, hog):
    desk.start([hog.upload("mine"), "greedy"])
    hog.set_disabled(True)

    assert leases.renew(desk.ctx, [desk.claim().job])


def test_a_start_and_then_a_bots_newest_version_go_before_an_owners_other_admissions(desk, hog):
    for name in ("twice", "twice", "twice", "once", "entered"):
        hog.upload(name, ready=False)
    desk.start(["entered", "greedy"])

    order = [(check.version.name, check.version.number) for check in desk.claim_all()]

    assert order == [("entered", 1), ("twice", 3), ("once", 1), ("twice", 2), ("twice", 1)]


def test_a_long_admission_gives_way_to_the_version_that_overtakes_it(desk, hog):
    hog.upload("mine", ready=False)
    hog.upload("another", ready=False)
    first = desk.claim()
    desk.age_jobs(LONG_SECONDS)
    sweep(desk.ctx)
    assert leases.renew(desk.ctx, [first.job])

    hog.upload("mine", ready=False)
    sweep(desk.ctx)

    assert not leases.renew(desk.ctx, [first.job])
    leases.give_back(desk.ctx, first.job)
    checks = desk.claim_all()
    assert [(each.version.name, each.version.number) for each in checks] == [
        ("another", 1),
        ("mine", 2),
        ("mine", 1),
    ]
    assert leases.renew(desk.ctx, [checks[-1].job])
