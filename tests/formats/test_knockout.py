import pytest

from eights.formats import Lineup
from eights.formats.knockout import MOST_EXTRA_DEALS, Knockout, within_luck
from eights.ranking.scoreboard import Scoreboard
from eights.ranking.tallies import tally_games
from tests.support.formats import names, play_out
from tests.support.results import match_of, won

PLAIN = Knockout(games_per_match=4)
WITH_THIRD = Knockout(games_per_match=4, third_place=True)


def seedings(lineup, stage):
    return [[lineup.entrants.index(name) + 1 for name in each.entrants] for each in stage.pairings]


def ranks(format, lineup, results):
    board = Scoreboard(set(lineup.entrants) - lineup.disqualified, 2)
    for table, tally in results.items():
        board.add_match(table, tally)
    return [row.rank for row in format.rank(board, lineup, results, finished=True).items]


def final_of(totals, format=PLAIN):
    lineup, tally = Lineup(names("bot", 2)), tally_games(match_of(totals), 2)
    [final] = format.bracket(lineup, {tuple(lineup.entrants): tally})[0].pairings
    return (
        lineup.entrants.index(final.winner),
        final.decided_by,
        format.extra_deals(tally),
        within_luck(final),
    )


def test_the_best_meet_the_worst_and_byes_go_to_the_best():
    lineup = Lineup(names("bot", 6))
    stages = PLAIN.bracket(lineup, play_out(PLAIN, lineup))

    assert {stage.name: seedings(lineup, stage) for stage in stages} == {
        "Quarter-finals": [[1], [4, 5], [2], [3, 6]],
        "Semi-finals": [[1, 4], [2, 3]],
        "Final": [[1, 2]],
    }
    assert [(each.number, each.decided_by) for each in stages[0].pairings[:2]] == [(None, "bye"), (1, "wins")]


@pytest.mark.parametrize("count", range(2, 34))
def test_at_any_size_the_best_two_meet_only_in_the_final(count):
    lineup = Lineup(names("bot", count))
    results = play_out(WITH_THIRD, lineup)
    first, *_ = stages = WITH_THIRD.bracket(lineup, results)

    assert seedings(lineup, stages[-1]) == [[1, 2]]
    byes = sorted(pair[0] for pair in seedings(lineup, first) if len(pair) == 1)
    assert byes == list(range(1, 2 * len(first.pairings) - count + 1))
    assert len(results) == WITH_THIRD.size(count, 0).matches
    assert ranks(WITH_THIRD, lineup, results) == [1, 2, 3, 4, *[5] * 4, *[9] * 8, *[17] * 16, 33][:count]


def test_without_a_match_for_third_place_it_is_shared():
    lineup = Lineup(names("bot", 6))
    assert ranks(PLAIN, lineup, play_out(PLAIN, lineup)) == [1, 2, 3, 3, 5, 5]


def test_a_pairing_is_played_as_soon_as_both_its_entrants_are_known():
    lineup = Lineup(names("bot", 5))
    assert [[lineup.entrants.index(n) + 1 for n in table] for table in PLAIN.tables(lineup, {})] == [
        [4, 5],
        [2, 3],
    ]


def test_wins_decide_then_points_then_extra_deals_then_the_seeding():
    level = [(0, 100), (100, 0)]

    assert final_of([(0, 500), *won(0, 3)]) == (1, "wins", 0, True)
    assert final_of([*level, (0, 100), (101, 0)]) == (1, "points", 0, True)
    assert final_of(level * 2) == (0, "seeding", 5, True)
    assert final_of(level * 6 + won(0, 2)) == (1, "extra_deals", 0, True)
    assert final_of(level * (2 + MOST_EXTRA_DEALS)) == (0, "seeding", 0, True)


def test_a_wide_lead_is_more_than_luck():
    assert final_of(won(75, 25), Knockout()) == (0, "wins", 0, False)
    assert final_of(won(53, 47), Knockout()) == (0, "wins", 0, True)


def test_the_disqualified_lose_their_first_pairing():
    everyone = names("bot", 4)
    lineup = Lineup(everyone, disqualified=frozenset([everyone[0]]))
    results = play_out(WITH_THIRD, lineup)
    semi_finals, third_place, final = WITH_THIRD.bracket(lineup, results)

    assert (semi_finals.pairings[0].winner, semi_finals.pairings[0].decided_by) == (
        everyone[3],
        "disqualification",
    )
    assert (seedings(lineup, third_place), seedings(lineup, final)) == ([[3]], [[4, 2]])
    assert ranks(WITH_THIRD, lineup, results) == [1, 2, 3]


def test_a_half_in_which_all_are_disqualified_gives_a_bye():
    everyone = names("bot", 4)
    lineup = Lineup(everyone, disqualified=frozenset([everyone[0], everyone[3]]))
    [final] = PLAIN.bracket(lineup, play_out(PLAIN, lineup))[-1].pairings
    assert (final.entrants, final.winner, final.decided_by) == ((everyone[1],), everyone[1], "bye")


def test_a_draw_follows_from_the_seed_and_not_from_the_order_of_entry():
    everyone = names("bot", 8)
    drawn = PLAIN.seeding(everyone, "seed", drawn=True)

    assert (
        drawn
        == PLAIN.seeding(everyone[::-1], "seed", drawn=True)
        != PLAIN.seeding(everyone, "other", drawn=True)
    )
    assert PLAIN.seeding(drawn, "other", drawn=False) == drawn
