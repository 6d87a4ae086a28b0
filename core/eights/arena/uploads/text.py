"""Reads text however an editor saved it, and knows some things that are not source at all."""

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
_NOTEBOOK = re.compile(r'\s*\{\s*"(cells|metadata|nbformat\w*)"\s*:')
_WEB_PAGE = re.compile(r"\s*<(!doctype|html)", re.IGNORECASE)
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
    """Python source as UTF-8 with plain line ends."""
    text = decode(content).replace("\r\n", "\n").replace("\r", "\n").rstrip(_END_OF_FILE)
    return text.encode(errors="replace")


def mistaken_for_source(text: str) -> str | None:
    """What the text is and how to mend that, if it is plainly not Python."""
    if text.startswith("%PDF-"):
        return "a PDF, not Python source. Send the .py file itself"
    if _NOTEBOOK.match(text):
        return "a Jupyter notebook, not Python source. Export it as a .py file and send that"
    if text.startswith("{\\rtf"):
        return "rich text (RTF), not Python source. Save it as plain text"
    if _WEB_PAGE.match(text):
        return "a web page, not Python source. Download the raw .py file and send that"
    if "\0" in text:
        return "a binary file, not Python source. Send a .py file, or a .zip with bot.py in it"
    return None
