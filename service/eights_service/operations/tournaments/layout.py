"""Making a tournament's matches be the ones that its format asks for now."""

from collections.abc import Iterable, Iterator, Sequence

from eights.formats import Lineup, Results, Table
from eights.kinds import KINDS, can_duplicate, queue_for
from eights_service.store import entrants, matches, tallies, tournaments
from eights_service.store.database import Connection
from eights_service.store.entrants import Entrant
from eights_service.store.matches import Match, NewMatch
from eights_service.store.tournaments import Tournament

_Cards = tuple[frozenset[int], int]
"""A table's entrants and its redeal, which between them fix its games."""


def lineup_of(everyone: Sequence[Entrant]) -> Lineup:
    pinned = [each for each in everyone if each.version_id]
    return Lineup(
        entrants=[each.name for each in pinned if not each.baseline],
        baselines=[each.name for each in pinned if each.baseline],
        disqualified=frozenset(each.name for each in pinned if not each.plays),
    )


def read_results(conn: Connection, everyone: Sequence[Entrant], played: Sequence[Match]) -> Results:
    """The tallies of those matches that have finished."""
    names = {each.id: each.name for each in everyone}
    finished = [match for match in played if match.status == "finished"]
    sums = tallies.of_matches(conn, finished)
    return {tuple(names[each] for each in match.entrant_ids): sums[match.id] for match in finished}


def lay_out(conn: Connection, tournament: Tournament, only_with: int | None = None) -> bool:
    """Adds the matches that are owed, sets aside those that should not count, and restores those that should.

    `only_with` is an entrant's id, where no match without it can have changed. Says whether any is new.
    """
    format = tournament.format
    only_with = None if format.in_stages else only_with
    everyone = entrants.of_tournament(conn, tournament.id)
    existing = matches.of_tournament(
        conn, tournament.id, with_any=[only_with] if only_with else None, limit=None
    )
    latest = {each.entrant_id: each.number for each in matches.redeals_of(conn, [tournament.id])}
    plan = _Plan(tournament, everyone, existing, latest)

    results = read_results(conn, everyone, plan.on_latest_cards()) if format.in_stages else {}
    added = matches.add(
        conn,
        tournament.id,
        plan.owed(format.tables(lineup_of(everyone), results), only_with),
        format.match_deals,
    )
    matches.set_aside(
        conn, [match.id for match in existing if match.counts and match.id not in plan.standing]
    )
    matches.count_again(
        conn, [match.id for match in existing if not match.counts and match.id in plan.standing]
    )
    tournaments.recount_games(conn, tournament.id)
    return added > 0


class _Plan:
    def __init__(
        self,
        tournament: Tournament,
        everyone: Sequence[Entrant],
        existing: Sequence[Match],
        latest: dict[int, int],
    ) -> None:
        self._plays_on = tournament.status != "cancelled"
        self._by_name = {each.name: each for each in everyone if each.version_id}
        self._latest = latest
        # A match that was cut short can't be taken up again. It stands only where nothing more is played.
        self._usable = {
            (frozenset(match.entrant_ids), match.redeal): match
            for match in existing
            if match.counts or match.status == "finished" or not self._plays_on
        }
        self.standing: set[int] = set()
        """The existing matches that `owed` has found to be due."""

    def on_latest_cards(self) -> list[Match]:
        return [match for cards, match in self._usable.items() if cards == self._cards(match.entrant_ids)]

    def owed(self, due: Iterable[Table], only_with: int | None) -> Iterator[NewMatch]:
        """One at a time, as there may be half a million."""
        for table in due:
            seated = [self._by_name[name] for name in table]
            ids = [each.id for each in seated]
            if only_with and only_with not in ids:
                continue
            cards = self._cards(ids)
            if match := self._usable.get(cards):
                self.standing.add(match.id)
            elif self._plays_on:
                kinds = [KINDS[each.kind] for each in seated]
                yield NewMatch(ids, can_duplicate(kinds), queue_for(kinds), redeal=cards[1])

    def _cards(self, entrant_ids: Sequence[int]) -> _Cards:
        """A table is dealt by the last redeal of anyone who sits at it."""
        return frozenset(entrant_ids), max(self._latest.get(each, 0) for each in entrant_ids)
