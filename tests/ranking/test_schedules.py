from collections import Counter
from hashlib import sha256
from itertools import chain, combinations

import pytest

from eights.engine.deals import Dealing
from eights.ranking.schedules import count_gauntlet, count_round_robin, gauntlet, round_robin


def meetings(tables, entrants):
    met = Counter(pair for table in tables for pair in combinations(table, 2))
    return [met[pair] for pair in combinations(range(entrants), 2)]


def test_every_pair_of_2_to_61_entrants_meets_once():
    for entrants in range(2, 62):
        tables = list(round_robin(entrants, 2))
        assert sorted(tables) == list(combinations(range(entrants), 2))
        assert count_round_robin(entrants, 2) == len(tables)


@pytest.mark.parametrize("seats", range(2, 9))
def test_a_tables_entrants_take_each_seat_equally_often(seats):
    dealing = Dealing("seed", [f"bot{place}@1" for place in range(seats)])
    seatings = [dealing.seating(deal, rotation) for deal in range(5) for rotation in range(seats)]
    taken = Counter(chain.from_iterable(map(enumerate, seatings)))
    assert list(taken.values()) == [5] * seats**2


def test_everyone_has_a_match_early_in_a_round_robin():
    assert set(chain.from_iterable(list(round_robin(60, 2))[:60])) == set(range(60))


@pytest.mark.parametrize(("entrants", "seats"), [(3, 3), (19, 3), (13, 4), (12, 8)])
def test_a_small_field_plays_every_combination(entrants, seats):
    assert list(round_robin(entrants, seats)) == list(combinations(range(entrants), seats))


@pytest.mark.parametrize(
    ("entrants", "seats", "unevenness"),
    [
        (20, 3, 1),
        (14, 4, 1),
        (60, 4, 1),
        (61, 4, 0),
        (13, 8, 0),
        (14, 7, 1),
        (60, 5, 2),
        (60, 8, 1),
        (200, 3, 2),
    ],
)
def test_a_large_field_plays_a_balanced_selection(entrants, seats, unevenness):
    tables = list(round_robin(entrants, seats))
    assert len(tables) == len(set(tables)) == count_round_robin(entrants, seats)
    assert {len(set(table)) for table in tables} == {seats}
    assert list(Counter(chain.from_iterable(tables)).values()) == [len(tables) * seats // entrants] * entrants
    met = meetings(tables, entrants)
    assert min(met) >= 1
    assert max(met) - min(met) <= unevenness


def test_the_balanced_schedule_of_60_at_four_seats_never_changes():
    tables = list(round_robin(60, 4))
    assert len(tables) == 600
    assert sha256(repr(tables).encode()).hexdigest()[:16] == "7a28a5eec282229c"


def test_too_few_entrants_make_no_table():
    assert count_round_robin(3, 4) == count_round_robin(0, 2) == count_gauntlet(5, 1, 3) == 0
    assert not list(round_robin(1, 2))


def test_in_a_gauntlet_each_entrant_meets_each_combination_of_baselines():
    tables = list(gauntlet(2, 3, 3))
    assert sorted(tables) == [(entrant, others) for entrant in (0, 1) for others in [(0, 1), (0, 2), (1, 2)]]
    assert count_gauntlet(2, 3, 3) == 6
