from itertools import pairwise

import pytest

from eights.ranking.crosstable import HeadToHead
from eights.ranking.scoreboard import EntrantName
from eights_service.http.web.charts import RateAxis, TotalsChart, projector_columns, shade


def test_the_axis_spans_every_interval_in_round_steps():
    axis = RateAxis.around([(0.62, 0.71), (0.51, 0.66)], seats=2)
    assert list(axis.ticks) == [50, 55, 60, 65, 70, 75]
    assert [axis.place(rate) for rate in (0.5, 0.6, 0.75)] == ["0.00%", "40.00%", "100.00%"]


@pytest.mark.parametrize("intervals", [[], [(0.5, 0.5)], [(0, 1)], [(1, 1)], [(0.4999, 0.5001)]])
def test_the_axis_always_has_a_width_and_stays_within_a_whole(intervals):
    ticks = RateAxis.around(intervals, seats=2).ticks
    assert 0 <= ticks[0] < ticks[-1] <= 100


def test_an_even_share_is_marked_only_where_it_is_on_the_scale():
    assert [RateAxis.around([(0.2, 0.4)], seats).even for seats in (2, 4)] == [None, 0.25]


@pytest.mark.parametrize(
    ("entrants", "heights"), [(0, []), (12, [12]), (13, [7, 6]), (60, [20] * 3), (500, [25] * 4)]
)
def test_the_projector_adds_columns_as_the_field_grows(entrants, heights):
    assert [len(column) for column in projector_columns(range(entrants))] == heights


@pytest.mark.parametrize("totals", [[0] * 8, [100] * 8, [0, 1, 2, 3, 98, 99, 100, 100]])
def test_no_seats_number_covers_another_or_leaves_the_chart(totals):
    chart = TotalsChart([totals], target=100)
    heights = sorted(chart.badge_heights().values())
    assert all(lower - upper >= 18 for upper, lower in pairwise(heights))
    assert chart.TOP <= heights[0] <= heights[-1] <= chart.BOTTOM


@pytest.mark.parametrize(
    ("rate", "interval", "look"),
    [(0.9, (0.4, 1), "unsure"), (0.53, (0.51, 0.55), "ahead depth-1"), (0.2, (0.1, 0.3), "behind depth-4")],
)
def test_a_cell_is_shaded_by_its_margin_only_where_that_is_not_luck(rate, interval, look):
    assert shade(HeadToHead(EntrantName("other", 1), 100, 100 * rate, rate, interval, 0)) == look
