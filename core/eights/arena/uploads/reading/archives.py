"""Reads and makes zip archives, in memory."""

import io
import os
import re
import stat
import zipfile
import zlib
from pathlib import Path

from eights.arena.uploads.common.languages import MAIN_FILES
from eights.arena.uploads.common.text import decode
from eights.arena.uploads.reading.limits import DEFAULT_LIMITS, BundleError, BundleLimits, OverLimit
from eights.arena.uploads.reading.names import USUAL_CODE_PAGE, likeliest_code_page, name_of
from eights.arena.uploads.reading.recognition import OTHER_MAIN_FILES, refuse_other_language

ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")

_LITTER_FOLDERS = frozenset(
    {"__MACOSX", "__pycache__", ".git", ".ipynb_checkpoints", ".venv", "venv", "node_modules"}
)
_LITTER_FILES = frozenset({".DS_Store", "Thumbs.db", "desktop.ini"})
_ZIP_ENTRY = b"PK\x01\x02"
_ENCRYPTED = 0x1
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
"""A folder that holds one of these is a Python environment, whatever it is called."""
_ENTRIES_PER_FILE = 10
"""Folders and litter are entries too, so an archive may list this many for each file allowed."""
_LONGEST_PATH = 255
_SOURCE_SUFFIXES = tuple(suffix for each in MAIN_FILES.values() for suffix in each.source_suffixes)


def zip_folder(folder: Path, limits: BundleLimits = DEFAULT_LIMITS) -> bytes:
    """A folder as an upload, without litter or hidden files. The same files give the same bytes."""
    language = next((each for name, each in MAIN_FILES.items() if (folder / name).is_file()), None)
    if language is None:
        for path in sorted([*folder.glob("*.*"), *folder.glob("src/*.*")]):
            refuse_other_language(path.relative_to(folder).as_posix())
        raise BundleError(f"The folder {folder} has no bot.py.{OTHER_MAIN_FILES}")
    paths = [folder / language.main_file] if language.is_compiled else _files_in(folder)
    limits.check_files([path.stat().st_size for path in paths])
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path in sorted(paths):
            entry = zipfile.ZipInfo(path.relative_to(folder).as_posix())
            archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _files_in(folder: Path) -> list[Path]:
    paths: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [
            name
            for name in folders
            if name not in _LITTER_FOLDERS and name[0] != "." and not _is_environment(Path(parent, name))
        ]
        paths += [Path(parent, name) for name in names if name not in _LITTER_FILES and name[0] != "."]
    return paths


def _is_environment(folder: Path) -> bool:
    return any((folder / mark).exists() for mark in _ENVIRONMENT_MARKS)


def unzip(content: bytes, limits: BundleLimits) -> dict[str, bytes]:
    """An archive's files by path, without litter."""
    # Counted before zipfile builds an object for each entry, which is slow for very many.
    if content.count(_ZIP_ENTRY) > limits.files * _ENTRIES_PER_FILE:
        raise OverLimit(f"The upload has more than the limit of {limits.files} files.")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            entries = _wanted(archive.infolist(), USUAL_CODE_PAGE)
            limits.check_files([entry.file_size for entry in entries.values()])
            files = {path: _extract(archive, entry) for path, entry in entries.items()}
            sources = (decode(files[path]) for path in files if path.endswith(_SOURCE_SUFFIXES))
            code_page = likeliest_code_page(entries.values(), sources)
            contents = dict(zip(entries.values(), files.values(), strict=True))
            return {path: contents[entry] for path, entry in _wanted(list(contents), code_page).items()}
    except BundleError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        NotImplementedError,
        OverflowError,
        ValueError,
    ) as error:
        raise BundleError("The zip archive is damaged or incomplete. Make it again.") from error


def _extract(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    # Asking for the declared size bounds the work, even where the declaration is false.
    with archive.open(entry) as file:
        return file.read(entry.file_size)


def _wanted(entries: list[zipfile.ZipInfo], code_page: str) -> dict[str, zipfile.ZipInfo]:
    wanted: dict[str, zipfile.ZipInfo] = {}
    names = [name_of(entry, code_page) for entry in entries]
    environments = _environments(names)
    for entry, name in zip(entries, names, strict=True):
        parts = [part for part in name.split("/") if part not in ("", ".")]
        if ".." in parts or (parts and re.match(r"/|[A-Za-z]:", name)):
            raise BundleError(f"The path {name[:80]!r} leads out of the archive.")
        if name.endswith("/") or not parts or _is_litter(parts) or name.startswith(environments):
            continue
        path = "/".join(parts)
        if problem := _problem_with(entry) or (path in wanted and "is in the archive twice"):
            raise BundleError(f"{path[:80]!r} {problem}.")
        wanted[path] = entry
    return wanted


def _environments(names: list[str]) -> tuple[str, ...]:
    """The first few folders that are one, unless a main file is right in it: `python -m venv .` does that."""
    marks = "|".join(map(re.escape, _ENVIRONMENT_MARKS))
    found = {
        match[1] for name in names if (match := re.match(rf"(.*?/)({marks})(/|$)", name[:_LONGEST_PATH]))
    }
    homes = {name.removesuffix(main) for name in names for main in MAIN_FILES if name.endswith(main)}
    return tuple(sorted(found - homes)[:10])


def _is_litter(parts: list[str]) -> bool:
    return parts[-1] in _LITTER_FILES or parts[-1].startswith("._") or not _LITTER_FOLDERS.isdisjoint(parts)


def _problem_with(entry: zipfile.ZipInfo) -> str | None:
    if stat.S_ISLNK(entry.external_attr >> 16):
        return "is a link. Put the file itself in the archive"
    if entry.flag_bits & _ENCRYPTED:
        return "is encrypted. Make the archive without a password"
    # zipfile puts no bound on what the other methods unpack in one step.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "is compressed in an unusual way. Make the archive with the ordinary method, deflate"
    if len(entry.filename) > _LONGEST_PATH:
        return f"has a path longer than {_LONGEST_PATH} characters"
    return None
