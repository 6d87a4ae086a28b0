"""The sources that played in a tournament, as one zip."""

import io
import re
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import replace

from eights.arena.uploads import LANGUAGES, BundleError, Language, read_bundle
from eights.kinds import KINDS
from eights_service.model.errors import Conflict
from eights_service.model.exports import Export
from eights_service.model.users import User
from eights_service.operations.access import MARK, require, require_user
from eights_service.operations.context import Context
from eights_service.operations.tournaments.viewing import Entrant, describe
from eights_service.store import kinds, submissions

ZIP = "application/zip"

_LONGEST_OWNER_IN_A_PATH = 40


def sources_zip(ctx: Context, user: User | None, tournament_id: str) -> Export:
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
    return Export(_zip_chunks(ctx, folders), folders)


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
                language = LANGUAGES.get(kinds.of_version(conn, version_id).language or "")
            for path, data in _files(ctx, content, language).items():
                entry = zipfile.ZipInfo(f"{folder}/{path}", submitted_at.timetuple()[:6])
                entry.external_attr = 0o644 << 16
                archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
            yield outlet.take()
    yield outlet.take()


def _files(ctx: Context, content: bytes, language: Language | None) -> Mapping[str, bytes]:
    try:
        return read_bundle(
            content, None, replace(ctx.settings.limits.bundles, upload_bytes=len(content)), language
        ).files
    except BundleError:
        # The limit has been lowered since it was accepted.
        return {"bot.zip": content}
