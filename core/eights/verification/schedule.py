"""Checks that the matches which count are the whole schedule, and nothing else."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from eights.ranking import schedules
from eights.ranking.scoreboard import EntrantName
from eights.verification.errors import VerificationError, checking, expect

Json = Mapping[str, Any]
_Table = frozenset[EntrantName]


@dataclass(frozen=True, slots=True)
class ListedMatch:
    id: str
    table: tuple[EntrantName, ...]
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


def check_schedule(tournament: Json, matches: Collection[ListedMatch]) -> None:
    by_table: defaultdict[_Table, list[ListedMatch]] = defaultdict(list)
    for match in matches:
        expect(f"the number of entrants in match {match.id}", len(set(match.table)), tournament["table_size"])
        by_table[frozenset(match.table)].append(match)
    _check_dealing(tournament, [match for match in matches if match.counts])
    disqualified = set(names_in(tournament["disqualified"]))
    if tournament["format"] == "gauntlet":
        _check_gauntlet(tournament, {table for table in by_table if not table & disqualified})
    else:
        _check_round_robin(tournament, by_table.keys(), disqualified)

    redeals = tournament["redeals"]
    last_redeal = dict(zip(names_in(redeals), (redeal["number"] for redeal in redeals), strict=True))
    for table, played in by_table.items():
        counted = [match.redeal for match in played if match.counts]
        due = [] if table & disqualified else [max(last_redeal.get(name, 0) for name in table)]
        if counted != due:
            wanted = f"only the one on redeal {due[0]}" if due else "none, after a disqualification,"
            raise VerificationError(f"of the matches of {_list(table)}, {wanted} should count")


def _check_dealing(tournament: Json, matches: Iterable[ListedMatch]) -> None:
    """`duplicate`, and who comes first in a gauntlet, decide the cards: the server has no choice of them."""
    everyone = [*tournament["entrants"], *tournament["baselines"]]
    endpoints = set(names_in(each for each in everyone if each["kind"] == "http"))
    baselines = set(names_in(tournament["baselines"]))
    for match in matches:
        expect(f"match {match.id}'s duplicate", match.duplicate, endpoints.isdisjoint(match.table))
        if match.table[0] in baselines:
            raise VerificationError(f"match {match.id} has a baseline in the entrant's place")


def _check_gauntlet(tournament: Json, tables: set[_Table]) -> None:
    entrants, baselines = names_in(tournament["entrants"]), names_in(tournament["baselines"])
    due = {
        frozenset([entrants[entrant], *(baselines[place] for place in opponents)])
        for entrant, opponents in schedules.gauntlet(len(entrants), len(baselines), tournament["table_size"])
    }
    for table in due - tables:
        raise VerificationError(f"there is no match of {_list(table)}")
    for table in tables - due:
        raise VerificationError(f"the match of {_list(table)} is not in the schedule")


def _check_round_robin(tournament: Json, tables: Collection[_Table], disqualified: set[EntrantName]) -> None:
    """Enough distinct tables, shared equally. Unless the schedule is a balanced one, that is all of them."""
    field: Sequence[EntrantName] = [*names_in(tournament["entrants"]), *disqualified]
    seats = tournament["table_size"]
    due = schedules.count_round_robin(len(field), seats, tournament.get("matches_per_entrant"))
    seated = Counter(chain.from_iterable(tables))
    for name in field:
        expect(f"the number of tables with {name}", seated[name], due * seats // len(field))
    expect("the number of tables", len(tables), due)


def _list(table: _Table) -> str:
    return ", ".join(sorted(map(str, table)))
