"""The names of a zip's files, where the program that made it didn't say what encoding they are in."""

import struct
import unicodedata
import zipfile
from collections.abc import Iterable
from contextlib import suppress

USUAL_CODE_PAGE = "cp437"

_CODE_PAGES = [
    USUAL_CODE_PAGE,
    *(
        f"cp{page}"
        for page in (850, 852, 866, 857, 737, 775, 862, 720, 874, 932, 936, 949, 950, 1250, 1251, 1252)
    ),
]
"""Windows writes the names in the one that goes with its language."""
_UTF8_NAME = 0x800
_UNICODE_PATH, _UNICODE_PATH_HEAD = 0x7075, 5
_MOST_NAMES_TRIED, _MOST_CHARACTERS_SEARCHED = 10, 1_000_000
_MOST_EXTRA_BYTES = 1024


def name_of(entry: zipfile.ZipInfo, code_page: str) -> str:
    name = _stated_name(entry)
    if name is None:
        name = _bytes_of(entry).decode(code_page, errors="replace")
    return unicodedata.normalize("NFC", name).replace("\\", "/")


def likeliest_code_page(entries: Iterable[zipfile.ZipInfo], sources: Iterable[str]) -> str:
    """The one in which the most names are words of the source, which is where its files are named."""
    doubtful = [entry for entry in entries if _stated_name(entry) is None][:_MOST_NAMES_TRIED]
    if not doubtful:
        return USUAL_CODE_PAGE
    text = "\n".join(sources)[:_MOST_CHARACTERS_SEARCHED]

    def mentions(code_page: str) -> int:
        words = {
            part.partition(".")[0] for entry in doubtful for part in name_of(entry, code_page).split("/")[-3:]
        }
        return sum(len(word) for word in words if not word.isascii() and word in text)

    return max(_CODE_PAGES, key=mentions)


def _stated_name(entry: zipfile.ZipInfo) -> str | None:
    if entry.flag_bits & _UTF8_NAME:
        return entry.filename
    extra = entry.extra[:_MOST_EXTRA_BYTES]
    while len(extra) >= 4:
        sort, size = struct.unpack_from("<HH", extra)
        if sort == _UNICODE_PATH and size > _UNICODE_PATH_HEAD:
            with suppress(UnicodeError):
                return extra[4 + _UNICODE_PATH_HEAD : 4 + size].decode().partition("\0")[0]
        extra = extra[4 + size :]
    with suppress(UnicodeError):  # Finder writes UTF-8 without saying so.
        return _bytes_of(entry).decode()
    return None


def _bytes_of(entry: zipfile.ZipInfo) -> bytes:
    """zipfile has read them in the usual code page."""
    return entry.orig_filename.partition("\0")[0].encode(USUAL_CODE_PAGE)
