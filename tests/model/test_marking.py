import pytest

from eights_service.model.errors import Invalid
from eights_service.model.marking import Marking

MARKING = Marking(((0.4, 10), (0.6, 20), (0.9, 23)))


@pytest.mark.parametrize(
    ("win_rate", "score"), [(0, 10), (0.4, 10), (0.45, 12.5), (0.51234, 15.62), (0.6, 20), (0.7, 21), (1, 23)]
)
def test_a_score_is_straight_between_the_points_and_flat_outside_them(win_rate, score):
    assert MARKING.score(win_rate) == score


def test_luck_matters_only_where_the_scale_is_steep():
    assert MARKING.score_range(0.45, 0.55) == (12.5, 17.5)
    assert [MARKING.luck_matters(rate, rate - 0.05, rate + 0.05) for rate in (0.2, 0.5, 0.8)] == [
        False,
        True,
        False,
    ]


def test_a_scores_range_takes_in_a_peak_inside_the_interval():
    assert Marking(((0, 0), (0.5, 10), (1, 0))).score_range(0.4, 0.6) == (8, 10)


@pytest.mark.parametrize(
    "scale", [(), ((40, 10),), ((0.6, 1), (0.4, 2)), ((0.5, 1), (0.5, 2)), ((0.5, 1e9),)]
)
def test_a_scale_must_give_each_win_rate_one_score(scale):
    with pytest.raises(Invalid, match=r"^marking\.scale: "):
        Marking.from_json({"scale": [list(point) for point in scale]})
