"""For marking a class: the gradebook, and the sources that played. Each refuses at once or gives chunks."""

import io
import math
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from eights.arena.uploads import BundleError, read_bundle
from eights.kinds import KINDS
from eights.ranking.standings import Standing
from eights_service.model.errors import Conflict
from eights_service.model.users import User
from eights_service.operations.access import (
    MARK,
    require,
    require_user,
)
from eights_service.operations.context import Context
from eights_service.operations.results.standings import standings_of
from eights_service.operations.tournaments.viewing import Entrant, describe
from eights_service.sheets.spreadsheets import Cell, stream_csv
from eights_service.store import submissions
from eights_service.store.submissions import PinnedVersion, Student

ZIP = "application/zip"

_HEADER = (
    *("player", "email", "status", "reason", "entries", "bot", "version", "sha256", "submitted_at", "late"),
    *("rank", "games", "wins", "win_rate", "win_rate_low", "win_rate_high", "mean_points", "fault_count"),
)
_LONGEST_OWNER_IN_A_PATH = 40


@dataclass(frozen=True, slots=True)
class _GradedEntry:
    entrant: Entrant
    submission: PinnedVersion | None
    standing: Standing | None
    """Only once it has played."""

    @property
    def merit(self) -> tuple[float, bool, bool]:
        """Lowest for the entry that a player is marked on."""
        rank = self.standing.rank if self.standing else math.inf
        return rank, not self.entrant.plays, self.entrant.disqualified_reason is None

    def cells(self, entries: int) -> dict[str, Cell]:
        entrant = self.entrant
        cells: dict[str, Cell] = {
            "status": "played" if self.standing else "entered",
            "entries": entries,
            "bot": entrant.bot,
            "version": entrant.version,
            "late": "yes" if entrant.late else "no",
        }
        if entrant.excluded_reason:
            cells.update(status="excluded", reason=entrant.excluded_reason)
        if entrant.disqualified_reason:
            cells.update(status="disqualified", reason=entrant.disqualified_reason)
        if sent := self.submission:
            cells.update(sha256=sent.sha256, submitted_at=f"{sent.submitted_at:%Y-%m-%dT%H:%M:%SZ}")
        if row := self.standing:
            low, high = row.win_rate_interval
            cells.update(rank=row.rank, games=row.games, wins=row.wins, win_rate=row.win_rate)
            cells.update(win_rate_low=low, win_rate_high=high)
            cells.update(mean_points=row.mean_points, fault_count=row.fault_count)
        return cells


def gradebook_csv(ctx: Context, user: User | None, tournament_id: str) -> Iterator[bytes]:
    """A row for each player, entered or not. A player with several entries gets the best placed."""
    overview = describe(ctx, require_user(user), tournament_id)
    require(user, MARK, overview.tournament)
    report = standings_of(ctx, user, overview.tournament)
    standings = {report.entrants[row.name].id: row for row in report.standings.items if row.games}
    with ctx.db.connection() as conn:
        students = submissions.students(conn, tournament_id)
        sent = {each.entrant_id: each for each in submissions.pinned(conn, tournament_id)}
    marks: defaultdict[int | None, list[_GradedEntry]] = defaultdict(list)
    for entrant in overview.everyone:
        if not entrant.baseline:
            marks[entrant.owner_id].append(
                _GradedEntry(entrant, sent.get(entrant.id), standings.get(entrant.id))
            )
    return stream_csv(_HEADER, (_row(student, marks[student.user_id]) for student in students))


def _row(student: Student, marks: list[_GradedEntry]) -> list[Cell]:
    cells: dict[str, Cell] = {
        "player": student.name,
        "email": student.email,
        "status": "not entered",
        "entries": 0,
    }
    if marks:
        cells |= min(marks, key=lambda mark: mark.merit).cells(len(marks))
    return [cells.get(column) for column in _HEADER]


def sources_zip(ctx: Context, user: User | None, tournament_id: str) -> Iterator[bytes]:
    """A folder for each uploaded entrant, with its files as they were played: unpacked, source in UTF-8."""
    overview = describe(ctx, require_user(user), tournament_id)
    require(user, MARK, overview.tournament)
    if overview.tournament.started_at is None:
        raise Conflict("No version is pinned until the tournament starts.")
    folders = {
        _folder(each): each.version_id
        for each in overview.everyone
        if KINDS[each.kind].is_upload and each.version_id and not each.baseline
    }
    return _zip_chunks(ctx, folders)


def _folder(entrant: Entrant) -> str:
    owner = re.sub(r'[\s<>:"/\\|?*.]+', "_", entrant.owner or "").strip("_-")
    return f"{owner[:_LONGEST_OWNER_IN_A_PATH]}-{entrant.bot}@{entrant.version}"


class _ChunkBuffer(io.RawIOBase):
    """Collects what is written until it is taken. As it can't seek, zipfile never goes back over it."""

    def __init__(self) -> None:
        self._written = bytearray()

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self._written += data
        return len(data)

    def take(self) -> bytes:
        taken, self._written = self._written, bytearray()
        return bytes(taken)


def _zip_chunks(ctx: Context, folders: Mapping[str, int]) -> Iterator[bytes]:
    outlet = _ChunkBuffer()
    with zipfile.ZipFile(outlet, "w") as archive:
        for folder, version_id in sorted(folders.items()):
            with ctx.db.connection() as conn:
                content, submitted_at = submissions.source(conn, version_id)
            for path, data in _files(ctx, content).items():
                entry = zipfile.ZipInfo(f"{folder}/{path}", submitted_at.timetuple()[:6])
                entry.external_attr = 0o644 << 16
                archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
            yield outlet.take()
    yield outlet.take()


def _files(ctx: Context, content: bytes) -> Mapping[str, bytes]:
    try:
        return read_bundle(
            content, None, replace(ctx.settings.limits.bundles, upload_bytes=len(content))
        ).files
    except BundleError:
        # The limit has been lowered since it was accepted.
        return {"bot.zip": content}
