"""Tells what kind of file an upload is, and makes its bundle."""

import re
from collections.abc import Mapping
from pathlib import Path

from eights.arena.uploads.common.bundle import Bundle
from eights.arena.uploads.common.languages import MAIN_FILES, PYTHON
from eights.arena.uploads.common.text import clean_source
from eights.arena.uploads.reading.archives import ZIP_STARTS, unzip, zip_folder
from eights.arena.uploads.reading.limits import DEFAULT_LIMITS, BundleError, BundleLimits

_OTHER_ARCHIVES = {b"\x1f\x8b": "gzip", b"Rar!\x1a": "RAR", b"7z\xbc\xaf": "7-Zip", b"\xfd7zXZ": "xz"}


def read_bundle(content: bytes, filename: str | None, limits: BundleLimits = DEFAULT_LIMITS) -> Bundle:
    """Unpack one source file or a zip. The content decides which; the name is only for messages."""
    limits.check_upload(len(content))
    if content.startswith(ZIP_STARTS):
        return _bundle_of(unzip(content, limits))
    for start, kind in _OTHER_ARCHIVES.items():
        if content.startswith(start):
            raise BundleError(f"This is a {kind} archive. Send a .py file, or a .zip with bot.py in it.")
    name = re.split(r"[/\\]", filename or "")[-1]
    if name.lower().endswith(".zip"):
        raise BundleError("The file is named .zip but is not a zip archive.")
    presentable = re.fullmatch(r"[\w ().+-]{1,80}", name)
    return Bundle({PYTHON.main_file: clean_source(content)}, name if presentable else PYTHON.main_file)


def read_path(path: Path, limits: BundleLimits = DEFAULT_LIMITS) -> Bundle:
    """The bundle of a source file, a zip, or a folder with bot.py in it. May also raise OSError."""
    if path.is_dir():
        return read_bundle(zip_folder(path, limits), None, limits)
    with path.open("rb") as file:
        return read_bundle(file.read(limits.upload_bytes + 1), path.name, limits)


def _bundle_of(files: Mapping[str, bytes]) -> Bundle:
    """Roots the bundle at the outermost main file, which drops any enclosing folders."""
    mains = [path for path in files if _file_name(path) in MAIN_FILES]
    if not mains:
        held = ", ".join(repr(path[:80]) for path in sorted(files)[:5]) or "no files"
        wanted = " or ".join(MAIN_FILES)
        raise BundleError(f"The archive has no {wanted}. It holds {held}{', ...' * (len(files) > 5)}.")
    depth = min(path.count("/") for path in mains)
    main, *rivals = sorted(path for path in mains if path.count("/") == depth)
    name = _file_name(main)
    if rivals:
        raise BundleError(f"The archive has more than one {name}: {main!r} and {rivals[0]!r}.")
    language, root = MAIN_FILES[name], main[: -len(name)]
    rooted = {
        name if path == main else path.removeprefix(root): content
        for path, content in files.items()
        if path.startswith(root)
    }
    sources = {path: clean_source(rooted[path]) for path in rooted if path.endswith(language.source_suffixes)}
    return Bundle(rooted | sources, name, language)


def _file_name(path: str) -> str:
    return path.rpartition("/")[2].lower()
