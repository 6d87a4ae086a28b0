import json
from itertools import permutations
from math import log10

import pytest

from eights.ranking.crosstable import Crosstable
from eights.ranking.duel import NOTHING_TESTED, DuelTest
from eights.ranking.scoreboard import EntrantName, Scoreboard
from eights.ranking.standings import compute_standings
from eights.ranking.tallies import tally_games
from tests.support.results import match_of, won

DUEL = DuelTest(margin=0.05, alpha=0.05)


def board_of(matches, *, entrants="", baselines=""):
    """Bots are single letters: {"AB": totals of A's and B's games}."""
    names = map(EntrantName, entrants + "".join(matches))
    board = Scoreboard(names, len(next(iter(matches), "AB")), [EntrantName(bot) for bot in baselines])
    for table, results in matches.items():
        board.add_match([EntrantName(bot) for bot in table], tally_games(match_of(results), len(table)))
    return board


def standings(matches, *, finished=True, duel=None, **who):
    return compute_standings(board_of(matches, **who), finished=finished, duel=duel)


def places(matches, **options):
    return [(row.rank, row.bot, row.tie_break) for row in standings(matches, **options).items]


def mixed(wins, split, losses):
    """So many deals won twice, split, and lost twice by the first bot."""
    return won(2 * wins, 2 * losses) + won(1, 1) * split


def test_the_order_is_by_win_rate():
    assert places({"AB": won(1, 3), "AC": won(1, 3), "BC": won(1, 3)}) == [
        (1, "C", None),
        (2, "B", None),
        (3, "A", None),
    ]


def test_those_level_are_parted_by_their_games_against_each_other_before_points():
    narrowly = [(0, 100)] + [(100, 99)] * 3
    assert places({"AB": narrowly, "AC": won(4, 0), "BC": won(2, 2)}) == [
        (1, "B", "head_to_head"),
        (2, "A", "head_to_head"),
        (3, "C", None),
    ]


def test_then_fewer_mean_points_come_first():
    assert places({"AB": [(50, 100), (100, 10)]}) == [(1, "B", "mean_points"), (2, "A", "mean_points")]


def test_then_the_rank_is_shared_and_the_next_is_skipped():
    matches = {"AB": won(1, 1), "AC": won(2, 0), "BC": won(2, 0)}
    assert places(matches) == [(1, "A", None), (1, "B", None), (3, "C", None)]


def test_a_cycle_gives_the_same_standings_in_any_order_of_entry():
    cycle = {"AB": won(3, 1), "BC": won(3, 1), "CA": won(3, 1)}
    flipped = {table[::-1]: [totals[::-1] for totals in results] for table, results in cycle.items()}
    expected = standings(cycle)
    assert [(row.rank, row.rating) for row in expected.items] == [(1, 1500)] * 3
    for matches in (cycle, flipped):
        for order in permutations(matches):
            assert standings({table: matches[table] for table in order}) == expected


@pytest.mark.parametrize(
    ("matches", "entrants"),
    [
        pytest.param({"AB": won(20_000, 0), "BC": won(2, 0)}, "", id="unbeaten and winless"),
        pytest.param({"AB": won(1, 1) * 20_000}, "", id="all level"),
        pytest.param({}, "ABC", id="no games yet"),
        pytest.param({}, "A", id="one entrant"),
        pytest.param({"AB": won(2, 0)}, "C", id="one without games"),
    ],
)
@pytest.mark.parametrize("finished", [True, False])
def test_extreme_results_give_finite_figures_and_intervals_with_width(matches, entrants, finished):
    table = standings(matches, entrants=entrants, finished=finished)
    json.dumps(table.to_json(), allow_nan=False)
    assert table.items
    for row in table.items:
        low, high = row.win_rate_interval
        assert 0 <= low <= row.win_rate <= high <= 1
        assert low < high
        assert row.rating_interval[0] < row.rating < row.rating_interval[1]
        assert row.rank_range[0] <= row.rank <= row.rank_range[1]


def test_an_entrant_with_no_games_comes_after_a_winless_one():
    assert [bot for _, bot, _ in places({"BC": won(2, 0)}, entrants="A")] == ["B", "C", "A"]


def test_an_unbeaten_bots_interval_is_wilsons():
    assert standings({"AB": won(100, 0)}).items[0].win_rate_interval == (0.963, 1.0)


def test_deals_that_split_narrow_the_interval_and_deals_that_sweep_widen_it():
    def width(results):
        low, high = standings({"AB": results}).items[0].win_rate_interval
        return high - low

    assert width(mixed(25, 50, 25)) == pytest.approx(0.137, rel=0.03)  # as for 200 independent games
    assert width(mixed(5, 90, 5)) == pytest.approx(0.067, rel=0.03)
    assert width(mixed(50, 0, 50)) == pytest.approx(0.191, rel=0.03)


def test_ratings_are_on_the_elo_scale():
    better, worse = standings({"AB": won(3000, 1000)}).items
    assert better.rating - worse.rating == pytest.approx(400 * log10(3), abs=0.3)
    assert better.rating + worse.rating == pytest.approx(3000)


def test_ratings_at_a_larger_table_follow_the_finishing_order():
    rows = standings({"ABC": [(0, 50, 20)] * 30}).items
    assert [row.bot for row in rows] == ["A", "C", "B"]
    assert rows[0].rating > rows[1].rating == 1500 > rows[2].rating


def test_the_range_of_ranks_holds_those_that_cannot_be_told_apart():
    table = standings({"AB": mixed(27, 50, 23), "AC": mixed(80, 20, 0), "BC": mixed(80, 20, 0)})
    assert [row.rank_range for row in table.items] == [(1, 2), (1, 2), (3, 3)]
    assert not table.first_place.settled


def test_only_finished_standings_say_whether_first_place_is_settled():
    assert standings({"AB": won(190, 10)}, finished=False).first_place is None
    assert standings({"AB": won(190, 10)}).first_place.to_json() == {"settled": True, "more_games": None}


def test_the_games_said_to_be_needed_settle_first_place_if_the_rates_hold():
    results = mixed(28, 50, 22)
    times = 1 + standings({"AB": results}).first_place.more_games // len(results)
    assert standings({"AB": results * (times + 1)}).first_place.settled
    assert not standings({"AB": results * (times // 2)}).first_place.settled


def test_no_number_of_games_is_promised_to_part_level_leaders():
    assert standings({"AB": won(1, 1) * 50}).first_place.to_json() == {"settled": False, "more_games": None}


def test_a_gauntlet_ranks_no_baseline_and_a_mark_does_not_depend_on_classmates():
    own = {"AX": mixed(30, 15, 5), "AY": mixed(10, 25, 15)}
    [alone] = standings(own, baselines="XY").items
    _, in_class = standings({**own, "BX": won(100, 0), "BY": won(90, 10)}, baselines="XY").items
    marks = ("bot", "win_rate", "win_rate_interval", "rating", "rating_interval")
    assert [getattr(alone, mark) for mark in marks] == [getattr(in_class, mark) for mark in marks]
    assert alone.rating == pytest.approx(1500 + 400 * log10(0.6 / 0.4), abs=1)


def test_the_crosstable_shows_each_pair_from_both_sides():
    a, b, c = map(EntrantName, "ABC")
    table = Crosstable(board_of({"AB": won(90, 10), "CA": won(2, 2)}), [a, b, c])
    own, against_b, against_c = table.row(a)
    against_a, _, unmet = table.row(b)
    assert own is unmet is None
    assert (against_b.games, against_b.win_rate, against_b.mean_point_difference) == (100, 0.9, -80)
    assert (against_a.wins, against_a.mean_point_difference) == (10, 80)
    assert against_a.win_rate_interval[0] == pytest.approx(1 - against_b.win_rate_interval[1])
    assert against_b.significant
    assert not against_c.significant


def duel_to_its_end(results):
    deals = DUEL.advance(NOTHING_TESTED, match_of(results)).deals
    return standings({"AB": results[: 2 * deals]}, duel=DUEL), deals


def test_a_duel_stops_early_and_names_the_better_bot():
    table, deals = duel_to_its_end(mixed(1, 2, 3) * 200)
    assert deals < 200
    assert table.verdict.to_json()["winner"] == {"bot": "B", "version": 1}
    assert table.verdict.interval[0] < table.verdict.win_rate == table.items[0].win_rate
    assert table.first_place.settled


def test_a_duel_of_identical_bots_stops_early_and_names_nobody():
    table, deals = duel_to_its_end(won(1, 1) * 1000)
    assert 10 < deals < 100
    assert (table.verdict.outcome, table.verdict.winner, table.first_place.settled) == ("level", None, False)


def test_a_duel_that_runs_out_of_games_or_is_unfinished_is_undecided():
    assert duel_to_its_end(won(4, 0))[0].verdict.outcome == "undecided"
    assert standings({"AB": won(400, 0)}, duel=DUEL, finished=False).verdict.outcome == "undecided"


def test_an_undecided_duel_says_how_many_more_games_its_own_test_would_need():
    lap = mixed(3, 5, 2)
    more_laps = standings({"AB": lap * 8}, duel=DUEL).first_place.more_games // len(lap)
    for laps, outcome in [(more_laps + 1, "winner"), (more_laps * 3 // 4, "undecided")]:
        assert standings({"AB": lap * (8 + laps)}, duel=DUEL).verdict.outcome == outcome


def test_no_more_games_would_settle_a_duel_that_is_heading_for_level():
    table, _ = duel_to_its_end(mixed(11, 20, 10))
    assert (table.verdict.outcome, table.first_place.more_games) == ("undecided", None)


def test_a_duels_test_waits_at_a_gap_in_the_deals():
    games = match_of(won(400, 0))
    assert DUEL.advance(NOTHING_TESTED, games[:6] + games[8:]).deals == 3


def test_a_gauntlets_ratings_are_the_same_by_the_fit_that_allows_for_meetings():
    own = {"AX": mixed(20, 9, 3), "AY": mixed(1, 30, 12), "BX": won(100, 0), "CY": won(0, 4)}
    apart = standings(own, entrants="D", baselines="XY").items
    together = standings({**own, "EF": won(3, 1)}, entrants="D", baselines="XY").items
    assert {(row.bot, row.rating, row.rating_interval) for row in apart} < {
        (row.bot, row.rating, row.rating_interval) for row in together
    }
