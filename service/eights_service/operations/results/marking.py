"""Marking a class: the gradebook, and a course system's export filled from it."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from eights.ranking.standings import Standing
from eights_service.model.errors import Conflict
from eights_service.model.identities import ID_KINDS
from eights_service.model.marking import Marking
from eights_service.model.users import User
from eights_service.operations.access import MARK, require, require_user
from eights_service.operations.context import Context
from eights_service.operations.results.reports import results_of
from eights_service.operations.tournaments.viewing import Entrant, Tournament, describe, get_permitted
from eights_service.sheets.filling import FilledExport, Mark, fill_export
from eights_service.sheets.spreadsheets import Cell, stream_csv
from eights_service.sheets.tables import ReadingOptions
from eights_service.store import extensions, submissions, teams
from eights_service.store.extensions import Extension
from eights_service.store.submissions import EnteredWork, Student

COLUMNS = (
    *("player", "email", "status", "reason", "entries", "bot", "version", "sha256", "submitted_at", "late"),
    *("rank", "games", "wins", "win_rate", "win_rate_low", "win_rate_high", "mean_points", "fault_count"),
    *("score", "team", *ID_KINDS, "score_low", "score_high", "luck_matters", "extended_to"),
)


@dataclass(frozen=True, slots=True)
class GradebookRow:
    student: Student
    score: float | None
    """None without a marking, and while it could still change."""
    cells: Mapping[str, Cell]
    """By COLUMNS, without the empty ones."""


@dataclass(frozen=True, slots=True)
class _Entry:
    entrant: Entrant
    work: EnteredWork
    team: str | None
    standing: Standing | None
    """Only once it has played."""

    @property
    def merit(self) -> tuple[float, bool, bool, bool]:
        """Lowest for the entry that a student is marked on."""
        rank = self.standing.rank if self.standing else math.inf
        return rank, not self.entrant.plays, self.entrant.disqualified_reason is None, self.work.all_rejected

    def cells(self) -> dict[str, Cell]:
        entrant, work = self.entrant, self.work
        cells: dict[str, Cell] = {
            "status": "played" if self.standing else "entered",
            "bot": entrant.bot,
            "version": entrant.version,
            "late": "yes" if entrant.late else "no",
            "team": self.team,
            "sha256": work.sha256,
            "submitted_at": _time(work.submitted_at) if work.submitted_at else None,
        }
        if work.all_rejected and entrant.version_id is None:
            cells.update(status="rejected", reason="No version has passed admission, so nothing would play.")
        if entrant.excluded_reason not in (None, extensions.WAITS):
            cells.update(status="excluded", reason=entrant.excluded_reason)
        if entrant.disqualified_reason:
            cells.update(status="disqualified", reason=entrant.disqualified_reason)
        if row := self.standing:
            low, high = row.win_rate_interval
            cells.update(rank=row.rank, games=row.games, wins=row.wins, win_rate=row.win_rate)
            cells.update(win_rate_low=low, win_rate_high=high)
            cells.update(mean_points=row.mean_points, fault_count=row.fault_count)
        return cells


def gradebook(ctx: Context, user: User | None, tournament_id: str) -> list[GradebookRow]:
    """A row for each student, entered or not. One with several entries gets the best placed."""
    overview = describe(ctx, require_user(user), tournament_id)
    tournament = overview.tournament
    require(user, MARK, tournament)
    with ctx.db.connection() as conn:
        students = submissions.students(conn, tournament.id, tournament.group)
        works = {each.entrant_id: each for each in submissions.entered(conn, tournament.id)}
        extended = {each.user_id: each for each in extensions.of_tournament(conn, tournament.id)}
        credits = teams.credits(conn, tournament.id)
    # Read last, so that an entry that has played all its games has them all here.
    report = results_of(ctx, get_permitted(ctx, user, MARK, tournament.id), exact=True).report
    standings = {report.entrants[row.name].id: row for row in report.standings.items if row.games}
    entrants = {each.id: each for each in overview.everyone if each.id in works}
    entries: defaultdict[int, list[_Entry]] = defaultdict(list)
    for credit in credits:
        if entrant := entrants.get(credit.entrant_id):
            entry = _Entry(entrant, works[entrant.id], credit.team, standings.get(entrant.id))
            entries[credit.user_id].append(entry)
    marking = None if tournament.marking is None else Marking.from_json(tournament.marking)
    return [
        _row(tournament, marking, each, entries[each.user_id], extended.get(each.user_id))
        for each in students
    ]


def gradebook_csv(ctx: Context, user: User | None, tournament_id: str) -> Iterator[bytes]:
    """Refuses at once, or gives the file in chunks."""
    rows = gradebook(ctx, user, tournament_id)
    return stream_csv(COLUMNS, ([row.cells.get(column) for column in COLUMNS] for row in rows))


def fill_marks(
    ctx: Context,
    user: User | None,
    tournament_id: str,
    content: bytes,
    column: str,
    options: ReadingOptions | None = None,
    decimal_mark: str | None = None,
) -> FilledExport:
    """The export with each student's score in `column`. Nothing is stored."""
    tournament = get_permitted(ctx, require_user(user), MARK, tournament_id)
    if tournament.marking is None:
        raise Conflict("The tournament has no `marking`, so there are no scores. It can be given one now.")
    if tournament.started_at is None:
        raise Conflict("The tournament has not started, so there are no scores yet.")
    marks = [Mark(row.student.identity, row.score) for row in gradebook(ctx, user, tournament_id)]
    return fill_export(content, column, marks, ctx.settings.limits, options, decimal_mark)


def _row(
    tournament: Tournament,
    marking: Marking | None,
    student: Student,
    entries: list[_Entry],
    extension: Extension | None,
) -> GradebookRow:
    best = min(entries, key=lambda entry: entry.merit, default=None)
    cells: dict[str, Cell] = {
        **{"player": student.name, "email": student.email, "team": student.team, **student.ids},
        **{"status": "not entered", "entries": len(entries), **(best.cells() if best else {})},
    }
    cells["extended_to"] = _time(extension.deadline) if extension else None
    score = None
    if marking and _is_settled(tournament, entries) and (extension is None or extension.closed):
        score = marking.missing
        if row := best and best.standing:
            score = marking.score(row.win_rate)
            cells["score_low"], cells["score_high"] = marking.score_range(*row.win_rate_interval)
            cells["luck_matters"] = (
                "yes" if marking.luck_matters(row.win_rate, *row.win_rate_interval) else "no"
            )
    return GradebookRow(student, score, {**cells, "score": score})


def _is_settled(tournament: Tournament, entries: list[_Entry]) -> bool:
    """In a gauntlet or a ladder a score is known once its own games are played; else only at the end."""
    if tournament.started_at is None or any(entry.work.playing for entry in entries):
        return False
    format = tournament.format
    return tournament.status in ("finished", "cancelled") or format.has_baselines or format.is_ladder


def _time(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
