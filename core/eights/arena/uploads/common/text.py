"""Reads text however an editor saved it."""

import codecs
import re

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CODING_LINE = re.compile(rb"(?:[^\r\n]*(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]{1,40})")
_END_OF_FILE = "\x1a"


def decode(content: bytes) -> str:
    """The text of a file, with its line ends as they were. Never fails."""
    for encoding in _likely_encodings(content):
        try:
            return content.decode(encoding).lstrip("\ufeff")
        except (ValueError, LookupError):
            continue
    return content.decode("latin-1")


def _likely_encodings(content: bytes) -> list[str]:
    marked = [encoding for mark, encoding in _MARKS if content.startswith(mark)]
    head = content[:200]
    if head[1::2].count(0) > len(head) // 3:
        marked.append("utf-16-le")
    elif head[0::2].count(0) > len(head) // 3:
        marked.append("utf-16-be")
    # UTF-8 goes before a coding line: pasted text is UTF-8 whatever that line still says,
    # and text in an older encoding is all but never valid UTF-8.
    declared = _CODING_LINE.match(content[:500])
    return [*marked, "utf-8", *([declared[1].decode()] if declared else []), "cp1252"]


def clean_source(content: bytes) -> bytes:
    """Source as UTF-8 with plain line ends."""
    text = decode(content).replace("\r\n", "\n").replace("\r", "\n").rstrip(_END_OF_FILE)
    return text.encode(errors="replace")
