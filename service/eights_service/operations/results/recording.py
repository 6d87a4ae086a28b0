"""Storing a piece's games together with their share of the standings."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from eights.arena.records import Fault, PlayedGame
from eights.ranking.duel import DuelTest
from eights.ranking.tallies import tally_games
from eights_service.config.limits import Limits
from eights_service.store import entrants, faults, games, space, tallies, tournaments
from eights_service.store.database import Connection
from eights_service.store.matches import Match

_DUEL_GAMES_PER_READ = 2000


class Recording:
    """A run of a match's whole deals, made ready first, since other commits wait while one is stored."""

    def __init__(self, match: Match, played: Sequence[PlayedGame]) -> None:
        self.match = match
        self.played = played
        self.rows = games.as_rows(match.id, played)
        self.size = space.bytes_for(played)
        self.tally = tally_games(played, len(match.entrant_ids))


def record_games(conn: Connection, recordings: Sequence[Recording], limits: Limits) -> bool:
    """Stores them inside the caller's transaction, which holds their one tournament and their matches.

    Returns whether this has decided a duel, which has one match. If so, the games past the deciding deal are
    gone, and the match's counts of deals are final.
    """
    first = recordings[0]
    games.add(conn, b"".join(each.rows for each in recordings))
    space.add_games(conn, first.match.tournament_id, {each.match.id: each.size for each in recordings})
    tallies.add(conn, [(each.match, each.tally) for each in recordings])
    for each in recordings:
        _record_faults(conn, each.match, each.played, limits.max_faults_per_bot)
    tournament = tournaments.get(conn, first.match.tournament_id)
    test = tournament.format.stopping_test if tournament else None
    return test is not None and _advance_duel(conn, first.match, test, first.played[0].deal)


def _record_faults(conn: Connection, match: Match, played: Sequence[PlayedGame], most: int) -> None:
    by_place: defaultdict[int, list[tuple[int, Fault]]] = defaultdict(list)
    for game in played:
        for fault in game.faults:
            by_place[game.seating[fault.seat]].append((game.number, fault))
    if not by_place:
        return
    table = entrants.by_ids(conn, match.entrant_ids)
    for place, numbered in by_place.items():
        # A piece's first faults are the telling ones: later ones may only say that the bot was given up on.
        faults.add(conn, match.id, table[place], numbered[:most][::-1])
        faults.keep_newest(conn, table[place].bot_id, most)


def _advance_duel(conn: Connection, match: Match, test: DuelTest, first_deal: int) -> bool:
    tested = tallies.duel_tested(conn, match.id)
    if first_deal != tested.deals:
        return False  # an earlier piece is still being played
    tested = test.advance(tested, _stored_after(conn, match.id, 2 * first_deal - 1))
    tallies.set_duel_tested(conn, match.id, tested)
    if not test.decides(tested):
        return False
    if surplus := games.remove_from(conn, match.id, 2 * tested.deals):
        tallies.add(conn, [(match, tally_games(surplus, 2).negated())])
        faults.remove_from(conn, match.id, 2 * tested.deals)
    tallies.end_duel_at(conn, match.id, tested.deals)
    return True


def _stored_after(conn: Connection, match_id: int, after: int) -> Iterator[PlayedGame]:
    while page := games.of_match(conn, match_id, after=after, limit=_DUEL_GAMES_PER_READ, replays=False):
        yield from page
        after = page[-1].number
