import random

import pytest

from eights.ranking.tallies import SHARES, spread, tally_games
from tests.support.results import match_of, scored, won


@pytest.mark.parametrize("winners", range(1, 9))
def test_any_number_of_winners_splits_a_win_exactly(winners):
    tally = tally_games(match_of([(5,) * winners + (9,) * (8 - winners)] * 8), 8)
    assert sum(entrant.shares for entrant in tally.entrants) == 8 * SHARES
    assert tally.entrants[0].shares * winners == 8 * SHARES


def test_results_follow_the_entrant_from_seat_to_seat():
    first, second = tally_games(match_of([(0, 30), (0, 12)]), 2).entrants
    assert (first.shares, first.points, first.rounds_won, first.rounds_played) == (2 * SHARES, 0, 2, 2)
    assert (second.shares, second.points, second.rounds_won, second.rounds_played) == (0, 42, 0, 2)


def test_a_deals_rotations_are_one_observation():
    split = tally_games(match_of(won(1, 1) * 2), 2).entrants[0]
    swept = tally_games(match_of(won(2, 2)), 2).entrants[0]
    assert split.shares == swept.shares
    assert (spread(split), spread(swept)) == (0, 2 * SHARES**2)


def test_a_pair_is_judged_by_who_finishes_ahead_and_a_forfeit_comes_last():
    games = [scored((1, 20, 30), rotation=rotation, forfeits=[0]) for rotation in range(3)]
    tally = tally_games(games, 3)
    assert [pair.shares // SHARES for pair in tally.pairs] == [0, 0, 3]
    assert [pair.point_difference for pair in tally.pairs] == [-57, -87, -30]
    assert [entrant.faults for entrant in tally.entrants] == [3, 0, 0]


def test_a_game_that_all_forfeit_has_no_winner_and_leaves_them_level():
    tally = tally_games([scored((0, 9), rotation=rotation, forfeits=[0, 1]) for rotation in (0, 1)], 2)
    assert [entrant.shares for entrant in tally.entrants] == [0, 0]
    assert tally.pairs[0].shares == SHARES


def test_pieces_add_up_to_the_whole_and_can_be_taken_out_again():
    rng = random.Random(1)
    games = match_of([tuple(rng.randrange(4) for _ in range(3)) for _ in range(60)])
    early, late, whole = (tally_games(part, 3) for part in (games[:21], games[21:], games))
    assert late.plus(early) == whole
    assert whole.plus(late.negated()) == early


def test_part_of_a_deal_is_refused():
    with pytest.raises(ValueError, match="deal 1 has 1 games"):
        tally_games(match_of(won(3, 0)), 2)
