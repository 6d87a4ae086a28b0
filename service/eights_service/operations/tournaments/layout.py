"""Making a tournament's matches be the ones that its format asks for now."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from eights.formats import Format, Lineup, Results, Table
from eights.kinds import KINDS, can_duplicate, queue_for
from eights_service.store import entrants, matches, tallies, tournaments
from eights_service.store.database import Connection
from eights_service.store.entrants import Entrant
from eights_service.store.matches import Match, NewMatch
from eights_service.store.tournaments import Tournament

_Cards = tuple[tuple[int, ...], int]
"""A table's entrants and its redeal, which between them fix its games."""


def lineup_of(everyone: Sequence[Entrant]) -> Lineup:
    """Before the start, of those who are entered so far."""
    present = [each for each in everyone if not each.former and each.excluded_reason is None]
    present.sort(key=lambda each: each.seeding or 0)
    return Lineup(
        entrants=[each.name for each in present if not each.baseline],
        baselines=[each.name for each in present if each.baseline],
        disqualified=frozenset(each.name for each in present if not each.plays),
    )


def table_of(match: Match, by_id: Mapping[int, Entrant]) -> Table:
    return tuple(by_id[each].name for each in match.entrant_ids)


def lay_out(conn: Connection, tournament: Tournament, changed_entries: Collection[int] | None) -> bool:
    """Adds the matches that are owed, sets aside those that should not count, and restores those that should.

    With `changed_entries` it looks no further than it must. Says whether there is more to play.
    """
    format = tournament.format
    everyone = entrants.of_tournament(conn, tournament.id, former_too=True)
    scope = None
    if changed_entries is not None and format.tables_are_independent:
        scope = [each.id for each in everyone if each.entry_id in changed_entries]
    existing = matches.of_tournament(conn, tournament.id, with_any=scope, limit=None)
    last_redeals = {each.entrant_id: each.number for each in matches.redeals_of(conn, [tournament.id])}
    plan = _Plan(tournament, everyone, existing, last_redeals)

    results, extended = _read_results(conn, format, plan) if format.in_stages else ({}, False)
    owed: Iterable[NewMatch] = plan.owed(format.tables(lineup_of(everyone), results), scope)
    if format.is_ladder:
        owed = list(owed)
        owed = _with_stand_ins(owed, plan.dropped(), plan.by_id)
    added = matches.add(conn, tournament.id, owed, format.match_deals)
    matches.set_aside(conn, [match.id for match in plan.dropped()])
    matches.count_again(
        conn, [match.id for match in existing if not match.counts and match.id in plan.standing]
    )
    tournaments.recount_games(conn, tournament.id)
    return extended or added > 0


class _Plan:
    def __init__(
        self,
        tournament: Tournament,
        everyone: Sequence[Entrant],
        existing: Sequence[Match],
        last_redeals: Mapping[int, int],
    ) -> None:
        self.by_id = {each.id: each for each in everyone}
        self.standing: set[int] = set()
        """The existing matches that `owed` has found to be due."""
        self._by_name = {each.name: each for each in everyone if each.version_id}
        self._plays_on = tournament.status != "cancelled"
        self._existing = existing
        self._last_redeals = last_redeals
        # A match that was cut short can't be taken up again. It stands only where nothing more is played.
        self._usable = {
            (tuple(match.entrant_ids), match.redeal): match
            for match in existing
            if match.counts or match.status == "finished" or not self._plays_on
        }

    def finished_on_latest_cards(self) -> list[Match]:
        return [
            match
            for cards, match in self._usable.items()
            if match.status == "finished" and cards == self._cards(match.entrant_ids)
        ]

    def owed(self, due: Iterable[Table], scope: Collection[int] | None) -> Iterator[NewMatch]:
        """One at a time, as there may be half a million."""
        if scope is not None:
            names = {self.by_id[each].name for each in scope}
            due = (table for table in due if not names.isdisjoint(table))
        for table in due:
            seated = [self._by_name[name] for name in table]
            ids, redeal = cards = self._cards([each.id for each in seated])
            if match := self._usable.get(cards):
                self.standing.add(match.id)
            elif self._plays_on:
                kinds = [KINDS[each.kind] for each in seated]
                yield NewMatch(list(ids), can_duplicate(kinds), queue_for(kinds), redeal)

    def dropped(self) -> list[Match]:
        """Those that have counted until now, once `owed` has been gone through."""
        return [match for match in self._existing if match.counts and match.id not in self.standing]

    def _cards(self, entrant_ids: Sequence[int]) -> _Cards:
        """A table is dealt by the last redeal of anyone who sits at it."""
        return tuple(entrant_ids), max(self._last_redeals.get(each, 0) for each in entrant_ids)


def _read_results(conn: Connection, format: Format, plan: _Plan) -> tuple[Results, bool]:
    """A match that the format wants more of is made longer, and is no result yet. Says whether any was."""
    finished = plan.finished_on_latest_cards()
    sums, results = tallies.of_matches(conn, finished), {}
    for match in finished:
        if extra := format.extra_deals(sums[match.id]):
            matches.extend(conn, match.id, extra)
        else:
            results[table_of(match, plan.by_id)] = sums[match.id]
    return results, len(results) < len(finished)


def _with_stand_ins(
    owed: Sequence[NewMatch], dropped: Sequence[Match], by_id: Mapping[int, Entrant]
) -> list[NewMatch]:
    """Until a ladder's new match has finished, its standings count the one that it replaces."""

    def entries_at(match: Match | NewMatch) -> frozenset[int]:
        return frozenset(by_id[each].entry_id for each in match.entrant_ids)

    shown = {
        entries_at(match): match.id if match.status == "finished" else match.stand_in_id for match in dropped
    }
    same_entries = [shown.pop(entries_at(match), None) for match in owed]
    # A balanced schedule seats everyone anew when one joins or leaves. Any of its old matches will do then.
    playing = {each.entry_id for each in by_id.values() if each.plays}
    spare = (match_id for entries, match_id in shown.items() if match_id and entries <= playing)
    return [
        replace(match, stand_in_id=stand_in or next(spare, None))
        for match, stand_in in zip(owed, same_entries, strict=True)
    ]
