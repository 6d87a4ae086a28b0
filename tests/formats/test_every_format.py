"""What any format must do. A new one is tested here as soon as it is in FORMATS."""

import json
import random
from collections import Counter

import pytest

from eights.formats import FORMATS, Lineup
from eights.formats.terms import Terms
from eights.ranking.scoreboard import Scoreboard
from tests.support.formats import names, play_out

SHAPES = [
    (format, seats, entrants)
    for format in FORMATS.values()
    for seats in ([format.seats] if format.seats else [2, 3])
    for entrants in sorted({min(count, format.most_entrants or count) for count in (seats, 7, 8)})
]


@pytest.fixture(params=SHAPES, ids=lambda shape: f"{shape[0].name} of {shape[2]} at {shape[1]} seats")
def planned(request):
    kind, seats, entrants = request.param
    format = kind.from_json({"table_size": seats, kind.games_setting: 5})
    return format, Lineup(names("entrant", entrants), names("baseline", 3 * kind.has_baselines))


def test_it_plays_as_many_matches_as_it_said_each_at_a_full_table_of_its_own(planned):
    format, lineup = planned
    size = format.size(len(lineup.entrants), len(lineup.baselines))

    tables = play_out(format, lineup)

    assert not format.shortage(len(lineup.entrants), len(lineup.baselines))
    assert format.match_games == 6
    assert (len(tables), len(tables) * 6) == (size.matches, size.games)
    assert {len(set(table)) for table in tables} == {format.table_size}
    assert len(set(map(frozenset, tables))) == len(tables)
    seated = Counter(name for table in tables for name in table)
    assert sum(seated[name] for name in lineup.entrants) * 6 // len(lineup.entrants) == size.entrant_games
    assert set(seated) == {*lineup.entrants, *lineup.baselines}


def test_it_says_what_it_lacks_with_nobody_entered(planned):
    format, _ = planned
    assert "entrants" in format.shortage(0, 0)
    assert format.size(0, 0).games == 0


def test_the_disqualified_sit_nowhere(planned):
    format, lineup = planned
    out = lineup.entrants[0]

    tables = play_out(format, Lineup(lineup.entrants, lineup.baselines, frozenset([out])))

    assert not any(out in table for table in tables)


def test_it_ranks_every_entrant_once_and_the_strongest_first(planned):
    format, lineup = planned
    results = play_out(format, lineup)
    board = Scoreboard(lineup.entrants, format.table_size, lineup.baselines)
    for table, tally in results.items():
        board.add_match(table, tally)

    rows = format.rank(board, lineup, results, finished=True).items

    assert sorted(str(row.name) for row in rows) == sorted(map(str, lineup.entrants))
    assert next(row.rank for row in rows if row.name == lineup.entrants[0]) == 1
    assert [row.rank for row in rows] == sorted(row.rank for row in rows)


def test_its_cards_follow_from_the_seed_and_the_redeal(planned):
    format, lineup = planned
    table = random.Random(1).choice(list(play_out(format, lineup)))

    def cards(seed, redeal=0):
        return format.dealing(seed, table, duplicate=True, redeal=redeal).key(0, 0)

    assert cards("one") == cards("one")
    assert len({cards("one"), cards("two"), cards("one", redeal=1)}) == 3


def test_its_terms_come_back_from_json_as_they_were(planned):
    format, _ = planned
    terms = Terms(name="Cup", format=format, seed="seed")

    assert Terms(**Terms.arguments(json.loads(json.dumps(terms.to_json())))) == terms


def test_an_unknown_format_is_never_taken_for_another():
    with pytest.raises(KeyError, match="swiss"):
        Terms.arguments({"name": "Cup", "format": "swiss"})
