"""The statistics keep their promises on simulated bots. `python -m tests.support.simulations` runs longer."""

import pytest

from eights.ranking.duel import DuelTest
from tests.support.simulations import (
    DUPLICATE,
    FRESH,
    duels,
    falsely_settled,
    field_coverage,
    win_rate_coverage,
)

pytestmark = pytest.mark.parametrize("luck", [FRESH, DUPLICATE], ids=["fresh", "duplicate"])


@pytest.mark.parametrize("rate", [0.2, 0.35, 0.5, 0.8])
@pytest.mark.parametrize("seats", [2, 4])
def test_an_interval_covers_the_true_rate_95_times_in_100(rate, seats, luck):
    assert 0.93 <= win_rate_coverage(rate, 200, luck, 3000, seats) <= 0.97


@pytest.mark.parametrize(("entrants", "seats"), [(5, 2), (4, 4)])
def test_a_fields_intervals_cover_the_true_rates_ratings_and_ranks(entrants, seats, luck):
    rates, ratings, ranks = field_coverage(entrants, seats, 200, luck, 400)
    assert 0.93 <= rates <= 0.97
    assert 0.92 <= ratings <= 0.98
    assert ranks >= 0.95


@pytest.mark.parametrize(("entrants", "runs"), [(2, 1500), (4, 200)])
def test_first_place_is_seldom_settled_among_identical_bots(entrants, runs, luck):
    assert falsely_settled(entrants, 2, 200, luck, runs) <= 0.05


def test_a_duel_seldom_names_a_winner_between_equals(luck):
    ends, _ = duels(0.5, luck, 1000, DuelTest(margin=0.08, alpha=0.1), max_games=2000)
    assert 0.02 < ends["first"] + ends["second"] <= 0.1
    assert ends["level"] > 0.85


def test_a_duel_seldom_misses_a_bot_that_is_better_by_the_margin(luck):
    ends, _ = duels(0.58, luck, 1000, DuelTest(margin=0.08, alpha=0.1), max_games=2000)
    assert ends["first"] >= 0.9
    assert ends["second"] <= 0.005
