"""Playing a format to its end with made-up results."""

from eights.ranking.names import EntrantName
from eights.ranking.tallies import tally_games
from tests.support.results import match_of


def names(prefix, count):
    return [EntrantName(f"{prefix}-{number:02}") for number in range(1, count + 1)]


def earlier_name_wins(format, table):
    """Every game, and any entrant beats any baseline."""
    order = sorted(table, key=lambda name: (name.bot.startswith("baseline"), name.bot))
    totals = tuple(50 * order.index(name) for name in table)
    return tally_games(match_of([totals] * format.match_games), len(table))


def play_out(format, lineup, result=earlier_name_wins):
    """The results of all its matches, in the order in which it asked for them."""
    results = {}
    while owed := [table for table in format.tables(lineup, results) if table not in results]:
        assert not format.is_over(all_played=False)
        results |= {table: result(format, table) for table in owed}
    assert format.is_over(all_played=True)
    return results
