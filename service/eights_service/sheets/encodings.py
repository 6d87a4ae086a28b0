"""Telling a text file's encoding. Where the bytes leave a doubt, nothing is guessed."""

# ruff: noqa: RUF001 (letters of many scripts are meant)

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass

from eights_service.model.errors import Invalid
from eights_service.model.names import name_key
from eights_service.sheets.advice import advising
from eights_service.sheets.headings import SPELLED_HEADINGS

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_WESTERN = "windows-1252"
_OTHERS = ("windows-1250", "windows-1251", "gbk", "windows-1253", "windows-1254")
_SINGLE_BYTE = re.compile(r"cp(125\d|437|8\d\d)|iso8859-\d+|mac-\w+|koi8-\w|ascii")
_MULTI_BYTE = re.compile(r"utf-(8|16|32).*|gb.+|big5.*|shift_jis.*|euc_.+|cp9(32|49|50)")
_BYTES_JUDGED = 2_000_000
_BYTES_WITH_THE_HEADER = 8192

# Every code page gives some letter for every byte, so Windows-1252 is believed only where its letters stand
# as Western names have them. In Windows-1250 the ø of Søren is the ř of Dvořák, and the è of Hélène a č.
_VOWEL = "[aeiouáéíóúâäëîôöü]"
_CONSONANT = "[b-df-hj-np-tv-z]"
_DIFFERS_ELSEWHERE = re.compile("[àãåæèêëìïðñòõøùûýþÿœ]")
_WESTERN_SPELLING = re.compile(
    rf"""
      ñ(?={_VOWEL}) | ã(?=[oe]) | õ(?=e) | œ(?=u) | å | à\b | (?<={_CONSONANT})[ìò]\b
    | (?<={_VOWEL})ë | (?<={_VOWEL})ï(?!{_VOWEL})
    | (?<!{_VOWEL})ø(?!{_VOWEL}) | (?<={_CONSONANT})æ(?={_CONSONANT})
    | (?<![aeoáéíóú])è(?=s\b|(?!k){_CONSONANT}{{1,2}}e|que) | ê(?=s\b|a|n[ce]|tr?e)
    """,
    re.VERBOSE,
)
_LETTER = "[A-Za-zÀ-ÖØ-öø-ÿŠšŽžŒœ]"
_SIGN = "[£¥³¹¼½¾¿¯ªº¡¢¤¦§¨©¬®±µ¶¸×÷ƒ†‡ˆ‰˜Ÿ\u201a\u2039\u203a]"
_NOT_WESTERN = re.compile(
    rf"""
      {_SIGN}{_LETTER} | {_LETTER}{{2}}{_SIGN} | [a-z]{_SIGN} | {_LETTER}[„…•™€]{_LETTER}
    | [^\x00-\x7f]{{4}} | (?<![A-Za-z])[^\x00-\x7f]{{2,3}}(?![A-Za-z]) | [a-z][À-ÖØ-ÞŠŽŒ](?![a-z])
    """,
    re.VERBOSE,
)
_ABBREVIATION = re.compile(r"\b[NnMm]\.?[ºª]")


@dataclass(frozen=True, slots=True)
class Text:
    """A file's text, with its byte-order mark if it has one: `encoded` gives the same bytes back."""

    text: str
    encoding: str
    doubt: Invalid | None = None
    """Set if the encoding could not be told. Then only ASCII is read, and other bytes are kept escaped."""

    def encoded(self, text: str) -> bytes:
        return text.encode(self.encoding, "surrogateescape")


def clean_encoding(name: str) -> str:
    """Raises ValueError unless it names an encoding that spreadsheets save in."""
    try:
        codec = codecs.lookup(name).name
    except (LookupError, ValueError):
        codec = ""
    if not (_SINGLE_BYTE.fullmatch(codec) or _MULTI_BYTE.fullmatch(codec)):
        raise ValueError(f"Must be an encoding such as utf-8, {_WESTERN}, {', '.join(_OTHERS[:3])}.")
    return codec.removesuffix("-sig")


def decode(content: bytes, encoding: str | None = None) -> Text:
    """`encoding` is from `clean_encoding`. A file that is plainly Unicode is read so, whatever is named."""
    if unicode := _unicode_form(content):
        return _decoded(content, unicode, "file")
    if encoding and not _SINGLE_BYTE.fullmatch(encoding):
        return _decoded(content, encoding, "encoding")
    if _reading(content, "utf-8") is not None:
        return Text(content.decode(), "utf-8")
    if encoding:
        return _decoded(content, encoding, "encoding")
    for candidate in _likely_code_pages(content):
        if (text := _reading(content, candidate)) is not None:
            return Text(text, candidate)
    return Text(content.decode("ascii", "surrogateescape"), "ascii", _request_for_encoding(content))


def is_garbled(text: str) -> bool:
    """Whether some program has already read this text in the wrong encoding, and saved the result."""
    if "\ufffd" in text:
        return True
    try:
        return bool(re.search("[ÂÃÄÅÐÑ]", text) and text.encode(_WESTERN).decode())
    except UnicodeError:
        return False


def _unicode_form(content: bytes) -> str | None:
    for mark, encoding in _MARKS.items():
        if content.startswith(mark):
            return encoding
    if b"\x00" in content[:2]:
        return "utf-16-be" if content[0] == 0 else "utf-16-le"
    return None


def _reading(content: bytes, encoding: str) -> str | None:
    try:
        return content.decode(encoding)
    except UnicodeError:
        return None


def _decoded(content: bytes, encoding: str, field: str) -> Text:
    if (text := _reading(content, encoding)) is None:
        raise Invalid({field: f"The file is not text in {encoding}. Save it as CSV UTF-8."})
    return Text(text, encoding)


def _likely_code_pages(content: bytes) -> Iterator[str]:
    western_headings = _headings_beyond_ascii(content, _WESTERN)
    # A heading such as Příjmení or Фамилия is spelled rightly in one code page alone.
    by_headings = [each for each in _OTHERS if _headings_beyond_ascii(content, each) - western_headings]
    if len(by_headings) == 1:
        yield by_headings[0]
    elif _looks_western(content[:_BYTES_JUDGED].decode(_WESTERN, "replace")):
        yield _WESTERN


def _headings_beyond_ascii(content: bytes, encoding: str) -> set[str]:
    cells = re.split(r'[,;|\t\r\n"]', content[:_BYTES_WITH_THE_HEADER].decode(encoding, "replace"))
    return {name_key(cell) for cell in cells if not cell.isascii()} & SPELLED_HEADINGS


def _looks_western(text: str) -> bool:
    if _NOT_WESTERN.search(_ABBREVIATION.sub("", text).replace("\xa0", " ")):
        return False
    words = " ".join({word for word in re.findall(r"\w+", text.lower()) if not word.isascii()})
    fitting = len(_WESTERN_SPELLING.findall(words))
    doubtful = len(_DIFFERS_ELSEWHERE.findall(words)) - fitting
    return fitting >= 3 * doubtful


def _request_for_encoding(content: bytes) -> Invalid:
    sample = re.search(
        rb'[^,;|\t\r\n"\x80-\xff]{0,20}[\x80-\xff][^,;|\t\r\n"]{0,20}', content[:_BYTES_JUDGED]
    )
    readings = {
        encoding: reading
        for encoding in (*_OTHERS[:3], _WESTERN)
        if sample and (reading := sample[0].decode(encoding, "ignore")) and _reading(content, encoding)
    }
    cause = "The file is not text in UTF-8, and its encoding can't be told for sure."
    return advising("file", cause, "encoding", readings)
