"""Checks that the matches which count are the whole schedule, and nothing else."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from eights.formats import Format, Lineup, Results, Table
from eights.kinds import KINDS
from eights.ranking.scoreboard import EntrantName
from eights.verification.errors import VerificationError, checking, expect

Json = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class ListedMatch:
    id: str
    table: Table
    redeal: int
    duplicate: bool
    counts: bool
    games: int

    @classmethod
    def from_json(cls, match: Json) -> "ListedMatch":
        with checking("the list of matches"):
            table = tuple(names_in(match["entrants"]))
            return cls(
                match["id"], table, match["redeal"], match["duplicate"], match["counts"], match["games_done"]
            )


def names_in(entrants: Iterable[Json]) -> list[EntrantName]:
    return [EntrantName(entrant["bot"], entrant["version"]) for entrant in entrants]


def lineup_of(tournament: Json) -> Lineup:
    """A disqualified baseline passes for an entrant, which leaves the same tables."""
    disqualified = names_in(tournament["disqualified"])
    everyone = sorted(
        [*tournament["entrants"], *tournament["disqualified"]], key=lambda e: e.get("seeding") or 0
    )
    entrants = names_in(everyone)
    return Lineup(entrants, names_in(tournament["baselines"]), frozenset(disqualified))


def check_schedule(
    tournament: Json, format: Format, matches: Collection[ListedMatch], results: Results
) -> None:
    for match in matches:
        expect(f"the number of entrants in match {match.id}", len(set(match.table)), format.table_size)
    counted = [match for match in matches if match.counts]
    _check_dealing(tournament, counted)

    by_table: defaultdict[frozenset[EntrantName], list[int]] = defaultdict(list)
    for match in counted:
        by_table[frozenset(match.table)].append(match.redeal)
    lineup = lineup_of(tournament)
    if seeded := format.seeding(lineup.entrants, tournament["seed"], drawn=tournament["open"]):
        expect("the seeding", *(list(map(str, order)) for order in (lineup.entrants, seeded)))
    due = [frozenset(table) for table in format.tables(lineup, results)]
    for table in by_table.keys() - due:
        raise VerificationError(f"the match of {_list(table)} is not in the schedule, and should not count")

    redeals = tournament["redeals"]
    last_redeal = dict(zip(names_in(redeals), (redeal["number"] for redeal in redeals), strict=True))
    played = {frozenset(match.table) for match in matches}
    for table in due:
        if table not in played:
            raise VerificationError(f"the number of tables is short: there is no match of {_list(table)}")
        redeal = max(last_redeal.get(name, 0) for name in table)
        if by_table[table] != [redeal]:
            raise VerificationError(
                f"of the matches of {_list(table)}, only the one on redeal {redeal} should count"
            )


def _check_dealing(tournament: Json, matches: Iterable[ListedMatch]) -> None:
    """`duplicate`, and who comes first in a gauntlet, decide the cards: the server has no choice of them."""
    everyone = [*tournament["entrants"], *tournament["baselines"]]
    remembering = set(names_in(each for each in everyone if KINDS[each["kind"]].remembers_deals))
    baselines = set(names_in(tournament["baselines"]))
    for match in matches:
        expect(f"match {match.id}'s duplicate", match.duplicate, remembering.isdisjoint(match.table))
        if match.table[0] in baselines:
            raise VerificationError(f"match {match.id} has a baseline in the entrant's place")


def _list(table: Iterable[EntrantName]) -> str:
    return ", ".join(sorted(map(str, table)))
