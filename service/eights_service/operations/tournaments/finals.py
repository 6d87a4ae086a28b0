"""A final: a tournament that takes its entrants from the top of an earlier one."""

from collections.abc import Sequence
from typing import NamedTuple

from eights.formats import FORMATS
from eights.formats.terms import SETTINGS, EntrantsFrom, Terms
from eights.ranking.names import EntrantName
from eights.ranking.standings import Standing
from eights_service.config.limits import Limits
from eights_service.model.errors import Invalid, NotFound
from eights_service.model.users import User
from eights_service.operations.access import MANAGE_TOURNAMENT, SCHEDULE_LARGE, final_would_show, may
from eights_service.operations.tournaments.ranking import read_ranking
from eights_service.operations.tournaments.sizes import Headcount
from eights_service.operations.tournaments.terms import Proposal, Request
from eights_service.operations.tournaments.viewing import find_visible
from eights_service.store import entrants, erasure, tournaments, users
from eights_service.store.database import Connection
from eights_service.store.entrants import Entry
from eights_service.store.tournaments import Tournament


class _Exposure(NamedTuple):
    refusal: str
    change: str
    """What must have happened to the source, if it is found only when the final starts."""


_WOULD_SHOW = {
    "visibility": _Exposure(
        "That tournament is private, and a final's entrants show its results. Make this one private too.",
        "has been made private",
    ),
    "group": _Exposure(
        "That tournament's results are not for another group. Hold the final where it was, "
        "or make it private and give it no group.",
        "has been moved into a group, or out of this one's sight",
    ),
}


def with_inherited(conn: Connection, user: User, earlier: Request, proposal: Proposal) -> Proposal:
    """Takes what a final isn't given from its source: the rules, the clock, a gauntlet's baselines."""
    if not (given := proposal.get("entrants_from")):
        return proposal
    source = _find_source(conn, user, given["tournament"])
    asked, theirs = {**earlier, **proposal}, tournaments.request_of(conn, source.id)
    inherited = {name: theirs[name] for name, each in SETTINGS.items() if each.inherited and name in theirs}
    if "ruleset" in asked:
        inherited.pop("rules", None)
    format = FORMATS[asked.get("format", SETTINGS["format"].default)]
    if format.has_baselines and source.format.has_baselines and not (earlier or proposal.get("baselines")):
        baselines = [
            str(each.name) for each in entrants.of_tournament(conn, source.id) if each.baseline and each.plays
        ]
        inherited |= {"table_size": source.table_size, "games_per_match": source.format.match_games}
        proposal = {**proposal, "baselines": baselines}
    return {**{name: value for name, value in inherited.items() if name not in asked}, **proposal}


def check_final(
    conn: Connection, user: User, terms: Terms, wanted: EntrantsFrom, before: Tournament | None
) -> int:
    """Raises Invalid if the user may not hold this final. Says how many entrants it would have now."""
    source = _find_source(conn, user, wanted.tournament)
    if before and source.position >= before.position:
        raise Invalid(
            {"entrants_from": "A final takes its entrants from a tournament that was scheduled before it."}
        )
    if source.status == "cancelled":
        raise Invalid({"entrants_from": "That tournament was cancelled."})
    if field := final_would_show(source, terms):
        raise Invalid({field: _WOULD_SHOW[field].refusal})
    present = sum(each.plays and not each.baseline for each in entrants.of_tournament(conn, source.id))
    if source.status == "finished":
        return min(present, wanted.top or present)
    return wanted.top or present


def take_entrants(conn: Connection, limits: Limits, final: Tournament, wanted: EntrantsFrom) -> None:
    """Enters those who have qualified, if that is known by now. If not, the final's `reason` says why."""
    source = tournaments.get(conn, wanted.tournament)
    if source is None or source.status == "cancelled":
        _fail(
            conn,
            final,
            f"The tournament that it takes its entrants from was {source.status if source else 'deleted'}.",
        )
    elif source.status != "finished":
        tournaments.set_reason(conn, final.id, f"Waiting for the tournament {source.id} to finish.")
    elif source.results_hidden:
        tournaments.set_reason(conn, final.id, f"Waiting for the results of {source.id} to be revealed.")
    elif field := final_would_show(source, final):
        _fail(conn, final, f"The tournament that it takes its entrants from {_WOULD_SHOW[field].change}.")
    elif (source := tournaments.lock(conn, source.id, wait=False)) and source.status == "finished":
        everyone = entrants.of_tournament(conn, source.id, former_too=True)
        by_name = {each.name: each for each in everyone if each.plays}
        erased = erasure.erased_entrants(conn, source.id)
        ranked = read_ranking(conn, source, everyone).standings().items
        rows = [row for row in ranked if by_name[row.name].id not in erased]
        chosen = [by_name[name] for name in _qualifiers(source, rows, wanted.top or len(rows))]
        headcount = Headcount.of(final.format, [*entrants.of_tournament(conn, final.id), *chosen])
        try:
            headcount.check_limits(limits, large=may(users.get(conn, final.owner_id), SCHEDULE_LARGE, final))
            if not chosen:
                raise Invalid({"entrants": "Nobody has qualified."})
        except Invalid as refusal:
            _fail(conn, final, " ".join(refusal.errors.values()))
        else:
            entrants.add(
                conn, final.id, [Entry(each.bot_id, each.version_id, late=each.late) for each in chosen]
            )


def _qualifiers(source: Tournament, rows: Sequence[Standing], top: int) -> list[EntrantName]:
    if top >= len(rows) or rows[top - 1].rank != rows[top].rank:
        return [row.name for row in rows[:top]]
    tied = [row.name for row in rows if row.rank == rows[top].rank]
    above = [row.name for row in rows if row.rank < rows[top].rank]
    return [*above, *source.format.break_tie(tied, source.seed)][:top]


def _find_source(conn: Connection, user: User, tournament_id: str) -> Tournament:
    try:
        source = find_visible(conn, user, tournament_id)
    except NotFound as refusal:
        raise Invalid({"entrants_from": refusal.detail}) from None
    if not may(user, MANAGE_TOURNAMENT, source):
        raise Invalid(
            {"entrants_from": "Only an admin, or whoever scheduled that tournament, may hold its final."}
        )
    return source


def _fail(conn: Connection, final: Tournament, reason: str) -> None:
    tournaments.end(conn, final.id, "failed", f"It could not start. {reason}")
