"""Turns an upload into a bundle of files in memory. Nothing here runs or compiles a bot's code."""

import io
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from eights.arena.uploads.text import clean_source

MAIN_FILE = "bot.py"
MEGABYTE = 1024 * 1024

_LITTER_FOLDERS = frozenset({"__MACOSX", "__pycache__", ".git", ".ipynb_checkpoints", ".venv", "venv"})
_LITTER_FILES = frozenset({".DS_Store", "Thumbs.db", "desktop.ini"})
_OTHER_ARCHIVES = {b"\x1f\x8b": "gzip", b"Rar!\x1a": "RAR", b"7z\xbc\xaf": "7-Zip", b"\xfd7zXZ": "xz"}
_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")
_ZIP_ENTRY = b"PK\x01\x02"
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_ENTRIES_PER_FILE = 10
"""Folders and litter are entries too, so an archive may list this many for each file allowed."""
_LONGEST_PATH = 255


class BundleError(ValueError):
    """The upload can't be unpacked, or is past a limit. The message is for whoever sent it."""


@dataclass(frozen=True, slots=True)
class BundleLimits:
    upload_bytes: int = 20 * MEGABYTE
    unpacked_bytes: int = 50 * MEGABYTE
    files: int = 1000


DEFAULT_LIMITS = BundleLimits()


@dataclass(frozen=True, slots=True)
class Bundle:
    """A strategy's files by relative path. There is always a bot.py, and all source is UTF-8."""

    files: Mapping[str, bytes] = field(repr=False)
    main_name: str = MAIN_FILE
    """What its author calls bot.py, for messages."""


def read_bundle(content: bytes, filename: str | None, limits: BundleLimits = DEFAULT_LIMITS) -> Bundle:
    """Unpack one source file or a zip. The content decides which; the name is only for messages."""
    if len(content) > limits.upload_bytes:
        raise BundleError(f"The upload is larger than the limit of {_size(limits.upload_bytes)}.")
    if content.startswith(_ZIP_STARTS):
        return _bundle_of(_unzip(content, limits))
    for start, kind in _OTHER_ARCHIVES.items():
        if content.startswith(start):
            raise BundleError(f"This is a {kind} archive. Send a .py file, or a .zip with bot.py in it.")
    name = re.split(r"[/\\]", filename or "")[-1]
    if name.lower().endswith(".zip"):
        raise BundleError("The file is named .zip but is not a zip archive.")
    presentable = re.fullmatch(r"[\w ().+-]{1,80}", name)
    return Bundle({MAIN_FILE: clean_source(content)}, name if presentable else MAIN_FILE)


def read_path(path: Path, limits: BundleLimits = DEFAULT_LIMITS) -> Bundle:
    """The bundle of a source file, a zip, or a folder with bot.py in it. May also raise OSError."""
    if path.is_dir():
        return read_bundle(zip_folder(path, limits), None, limits)
    with path.open("rb") as file:
        return read_bundle(file.read(limits.upload_bytes + 1), path.name, limits)


def zip_folder(folder: Path, limits: BundleLimits = DEFAULT_LIMITS) -> bytes:
    """A folder as an upload, without litter or hidden files. The same files give the same bytes."""
    if not (folder / MAIN_FILE).is_file():
        raise BundleError(f"The folder {folder} has no {MAIN_FILE}.")
    paths: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in _LITTER_FOLDERS and name[0] != "."]
        paths += [Path(parent, name) for name in names if name not in _LITTER_FILES and name[0] != "."]
    _check_sizes([path.stat().st_size for path in paths], limits)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path in sorted(paths):
            entry = zipfile.ZipInfo(path.relative_to(folder).as_posix())
            archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _unzip(content: bytes, limits: BundleLimits) -> dict[str, bytes]:
    # Counted before zipfile builds an object for each entry, which is slow for very many.
    if content.count(_ZIP_ENTRY) > limits.files * _ENTRIES_PER_FILE:
        raise BundleError(f"The upload has more than the limit of {limits.files} files.")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            entries = _wanted(archive.infolist())
            _check_sizes([entry.file_size for entry in entries.values()], limits)
            return {path: _extract(archive, entry) for path, entry in entries.items()}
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


def _wanted(entries: Iterable[zipfile.ZipInfo]) -> dict[str, zipfile.ZipInfo]:
    wanted: dict[str, zipfile.ZipInfo] = {}
    for entry in entries:
        name = _name_of(entry)
        parts = [part for part in name.split("/") if part not in ("", ".")]
        if ".." in parts or (parts and re.match(r"/|[A-Za-z]:", name)):
            raise BundleError(f"The path {name[:80]!r} leads out of the archive.")
        if name.endswith("/") or not parts or _is_litter(parts):
            continue
        path = "/".join(parts)
        if problem := _problem_with(entry) or (path in wanted and "is in the archive twice"):
            raise BundleError(f"{path[:80]!r} {problem}.")
        wanted[path] = entry
    return wanted


def _name_of(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & _UTF8_NAME:
        # Finder writes UTF-8 names without saying so, and zipfile then reads them as code page 437.
        try:
            name = name.encode("cp437").decode()
        except UnicodeError:
            name = entry.filename
    return unicodedata.normalize("NFC", name).replace("\\", "/")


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


def _check_sizes(sizes: list[int], limits: BundleLimits) -> None:
    if len(sizes) > limits.files:
        raise BundleError(f"The upload has more than the limit of {limits.files} files.")
    if sum(sizes) > limits.unpacked_bytes:
        raise BundleError(f"The upload unpacks to more than the limit of {_size(limits.unpacked_bytes)}.")


def _bundle_of(files: Mapping[str, bytes]) -> Bundle:
    """Roots the bundle at the outermost bot.py, which drops any enclosing folders."""
    mains = [path for path in files if path.rpartition("/")[2].lower() == MAIN_FILE]
    if not mains:
        held = ", ".join(repr(path[:80]) for path in sorted(files)[:5]) or "no files"
        raise BundleError(f"The archive has no {MAIN_FILE}. It holds {held}{', ...' * (len(files) > 5)}.")
    depth = min(path.count("/") for path in mains)
    main, *rivals = sorted(path for path in mains if path.count("/") == depth)
    if rivals:
        raise BundleError(f"The archive has more than one {MAIN_FILE}: {main!r} and {rivals[0]!r}.")
    root = main[: -len(MAIN_FILE)]
    rooted = {
        MAIN_FILE if path == main else path.removeprefix(root): content
        for path, content in files.items()
        if path.startswith(root)
    }
    return Bundle(
        {path: clean_source(data) if path.endswith(".py") else data for path, data in rooted.items()}
    )


def _size(count: int) -> str:
    return f"{count // MEGABYTE} MB" if count % MEGABYTE == 0 else f"{count:,} bytes"
