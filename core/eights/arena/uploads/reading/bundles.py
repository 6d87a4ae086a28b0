"""Tells what kind of file an upload is, and makes its bundle."""

import re
from collections.abc import Mapping
from pathlib import Path

from eights.arena.uploads.common.bundle import Bundle
from eights.arena.uploads.common.languages import MAIN_FILES, Language
from eights.arena.uploads.common.text import clean_source
from eights.arena.uploads.reading.archives import ZIP_STARTS, unzip, zip_folder
from eights.arena.uploads.reading.limits import DEFAULT_LIMITS, BundleError, BundleLimits, OverLimit
from eights.arena.uploads.reading.recognition import (
    OTHER_MAIN_FILES,
    check_module,
    language_of,
    refuse_other_language,
)

_OTHER_ARCHIVES = {b"\x1f\x8b": "gzip", b"Rar!\x1a": "RAR", b"7z\xbc\xaf": "7-Zip", b"\xfd7zXZ": "xz"}
_PACKAGE_FOLDERS = (b"site-packages", b"node_modules")
_LEAVE_PACKAGES_OUT = (
    "It holds installed packages, which a bot can't use. Leave out env, venv or node_modules, "
    "as `eights submit FOLDER` does."
)


def read_bundle(
    content: bytes,
    filename: str | None,
    limits: BundleLimits = DEFAULT_LIMITS,
    language: Language | None = None,
) -> Bundle:
    """Unpack one file or a zip: the content decides which. Without a `language`, it is worked out."""
    try:
        return _read(content, filename, limits, language)
    except OverLimit as error:
        if content.startswith(ZIP_STARTS) and any(mark in content for mark in _PACKAGE_FOLDERS):
            raise OverLimit(f"{error} {_LEAVE_PACKAGES_OUT}") from None
        raise


def _read(content: bytes, filename: str | None, limits: BundleLimits, language: Language | None) -> Bundle:
    limits.check_upload(len(content))
    name = re.split(r"[/\\]", filename or "")[-1]
    if content.startswith(ZIP_STARTS):
        return _bundle_of(unzip(content, limits), name, language)
    for start, kind in _OTHER_ARCHIVES.items():
        if content.startswith(start):
            raise BundleError(
                f"This is a {kind} archive. Send one file, or a .zip with bot.py or bot.js in it."
            )
    if name.lower().endswith(".zip"):
        raise BundleError("The file is named .zip but is not a zip archive.")
    language = language or language_of(content, name)
    presentable = re.fullmatch(r"[\w ().+-]{1,80}", name)
    return _bundle({language.main_file: content}, name if presentable else language.main_file, language)


def read_path(path: Path, limits: BundleLimits = DEFAULT_LIMITS) -> Bundle:
    """The bundle of one file, a zip, or a folder with a main file in it. May also raise OSError."""
    if path.is_dir():
        return read_bundle(zip_folder(path, limits), None, limits)
    with path.open("rb") as file:
        return read_bundle(file.read(limits.upload_bytes + 1), path.name, limits)


def _bundle_of(files: Mapping[str, bytes], archive_name: str, language: Language | None) -> Bundle:
    """Roots the bundle at the outermost main file, which drops any enclosing folders.

    Where those of several languages lie side by side, the first in the table of languages counts.
    """
    wanted = [language.main_file] if language else list(MAIN_FILES)
    mains = sorted(
        (path.count("/"), wanted.index(_file_name(path)), path)
        for path in files
        if _file_name(path) in wanted
    )
    if not mains:
        for path in [] if language else [archive_name, *sorted(files)]:
            refuse_other_language(path)
        held = ", ".join(repr(path[:80]) for path in sorted(files)[:5]) or "no files"
        more, elsewise = ", ..." * (len(files) > 5), "" if language else OTHER_MAIN_FILES
        raise BundleError(f"The archive has no {wanted[0]}. It holds {held}{more}.{elsewise}")
    main, *rivals = (path for *place, path in mains if tuple(place) == mains[0][:2])
    name = _file_name(main)
    if rivals:
        raise BundleError(f"The archive has more than one {name}: {main!r} and {rivals[0]!r}.")
    root = main[: -len(name)]
    rooted = {
        name if path == main else path.removeprefix(root): content
        for path, content in files.items()
        if path.startswith(root)
    }
    return _bundle(rooted, name, MAIN_FILES[name])


def _bundle(files: dict[str, bytes], main_name: str, language: Language) -> Bundle:
    if language.is_compiled:
        check_module(files[language.main_file])
    sources = {path: clean_source(files[path]) for path in files if path.endswith(language.source_suffixes)}
    return Bundle(files | sources, main_name, language)


def _file_name(path: str) -> str:
    return path.rpartition("/")[2].lower()
