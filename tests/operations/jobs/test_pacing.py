import pytest

from eights.arena.records import Clock
from eights_service.operations.jobs.pacing import MOST_GAMES, deals_for, lanes_for, next_piece
from eights_service.store.pieces import Pace, Seated

PLENTY = 10**9


def size(*paces, batch_size=None, move_time_ms=100, games_left=PLENTY, slots=2):
    table = [Seated(n, n, n, "bot", 1, "any", batch_size, pace) for n, pace in enumerate(paces)]
    return deals_for(table, Clock(move_time_ms), games_left=games_left, slots=slots)


def test_a_piece_takes_about_two_seconds():
    assert size(Pace(0.004, 0), Pace(0.006, 0)) == 100


def test_a_piece_is_never_less_than_a_deal_nor_too_large_to_hold():
    assert size(Pace(60, 0), Pace(60, 0)) == 1
    assert size(*[Pace(1e-9, 0)] * 8) == MOST_GAMES // 8


def test_a_costly_set_up_is_spread_over_more_games():
    assert size(Pace(0.004, 4), Pace(0.006, 0)) == 600


def test_the_last_games_are_shared_between_the_slots():
    table = Pace(0.004, 0), Pace(0.006, 0)
    assert size(*table, games_left=200) == 25
    assert size(*table, games_left=200, slots=1) == 100


@pytest.mark.parametrize(
    ("batch_size", "move_time_ms", "deals"), [(None, 100, 1), (32, 100, 8), (32, 10_000, 1)]
)
def test_an_unmeasured_bot_gets_a_small_piece(batch_size, move_time_ms, deals):
    assert size(Pace(0.001, 0), None, batch_size=batch_size, move_time_ms=move_time_ms) == deals


@pytest.mark.parametrize(
    ("left", "deals", "taken"), [(50, 100, 50), (130, 100, 130), (131, 100, 100), (2, 1, 1), (1001, 900, 900)]
)
def test_a_piece_takes_the_last_few_deals_with_it_if_it_can_hold_them(left, deals, taken):
    assert next_piece(range(7, 7 + left), deals, 2) == range(7, 7 + taken)


def test_a_bots_lanes_are_shared_between_its_tables():
    first, *others = [Seated(n, n, n, "bot", 1, "any", None, Pace(0.0001, 0)) for n in range(5)]
    assert lanes_for([[first, other] for other in others], 200) == (64, 128)
    assert lanes_for([[first, other] for other in others[:2]], 100) == (64, 100)


def test_a_distant_endpoint_gets_full_batches_unless_they_would_take_minutes():
    assert size(Pace(0.2, 0), Pace(0.001, 0), batch_size=32) == 32
    assert size(Pace(10, 0), Pace(0.001, 0), batch_size=32) == 3


@pytest.mark.parametrize(
    ("seconds", "batch_size", "deals", "lanes"),
    [
        (0.0002, None, 1000, (64, 512)),
        (0.0002, None, 100, (64, 100)),
        (0.0002, None, 10, (64, 10)),
        (0.005, None, 1000, (64, 64)),
        (None, None, 1000, (64, 64)),
        (0.0002, 8, 1000, (64, 64)),
        (0.0002, 128, 1000, (128, 128)),
    ],
)
def test_only_light_bots_are_tried_in_more_lanes(seconds, batch_size, deals, lanes):
    paces = [Pace(0.0001, 0), seconds and Pace(seconds, 0)]
    table = [Seated(n, n, n, "bot", 1, "any", batch_size, pace) for n, pace in enumerate(paces)]
    assert lanes_for([table], deals) == lanes
