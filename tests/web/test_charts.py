from itertools import pairwise

import pytest

from eights.ranking.crosstable import HeadToHead
from eights.ranking.scoreboard import EntrantName
from eights_service.web.charts import RateAxis, TotalsChart, shade


def test_the_axis_spans_every_interval_and_the_even_share():
    axis = RateAxis.around([(0.62, 0.71), (0.55, 0.66)], seats=2)
    assert list(axis.ticks) == [50, 55, 60, 65, 70, 75]
    assert [axis.place(rate) for rate in (0.5, 0.6, 0.75)] == ["0.00%", "40.00%", "100.00%"]


@pytest.mark.parametrize("intervals", [[], [(0.5, 0.5)], [(0, 1)], [(0.4999, 0.5001)]])
def test_the_axis_always_has_a_width_and_stays_within_a_whole(intervals):
    ticks = RateAxis.around(intervals, seats=2).ticks
    assert 0 <= ticks[0] < ticks[-1] <= 100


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
