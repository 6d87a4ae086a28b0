"""What makes a name for a bot or a user, and when two names are the same."""

import re
import secrets
import unicodedata

MAX_BOT_NAME = 64
MAX_USER_NAME = 200
MAX_TEAM_NAME = 100

# Persian and several scripts of India are spelled with these, though Unicode files them under formatting.
_JOINERS = "\u200c\u200d"
# Hangul's fillers, which Unicode files under letters, and the blank of Braille.
_BLANKS = "\u115f\u1160\u3164\uffa0\u2800"
# The routes beside a user's own, and what a client would tidy out of a path.
_UNADDRESSABLE = re.compile(r"^roster$|/token$|(^|/)\.{0,2}(/|$)")


def name_key(name: str) -> str:
    """The same text for any two names that differ only in case, spacing, or how an accent is encoded."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return " ".join("".join(letter for letter in folded if letter not in _JOINERS).split())


def clean_bot_name(text: str) -> str:
    """The name as it is stored. Raises ValueError, saying what is wrong with it."""
    name = unicodedata.normalize("NFC", text)
    if not 1 <= len(name) <= MAX_BOT_NAME:
        raise ValueError(f"A bot's name is 1 to {MAX_BOT_NAME} characters long.")
    if not name[0].isalnum() or name[0] in _BLANKS:
        raise ValueError("A bot's name starts with a letter or a digit.")
    for letter in name:
        if not _fits_bot_name(letter):
            raise ValueError(f"A bot's name holds only letters, digits, '-', '_' and '.', not {letter!r}.")
    return name


def bot_name_from(name: str) -> str:
    """A valid bot's name that reads like a user's or a team's."""
    kept = "".join(letter if _fits_bot_name(letter) and letter not in _BLANKS else "-" for letter in name)
    trimmed = re.sub(r"^[\W_]+", "", re.sub("-+", "-", unicodedata.normalize("NFC", kept)))
    return trimmed[:MAX_BOT_NAME].rstrip("-_.") or "bot"


def clean_user_name(text: str) -> str:
    """The name as it is stored, with single spaces. Raises ValueError, saying what is wrong with it."""
    name = _clean_name(text, MAX_USER_NAME)
    if _UNADDRESSABLE.search(name_key(name)):
        raise ValueError("This name could not stand in a URL under /v1/users/. Choose another.")
    return name


def clean_team_name(text: str) -> str:
    """As `clean_user_name`, for a team or a group."""
    return _clean_name(text, MAX_TEAM_NAME)


def _fits_bot_name(letter: str) -> bool:
    return letter.isalnum() or letter in "-_." + _JOINERS or unicodedata.category(letter) in ("Mn", "Mc")


def _clean_name(text: str, longest: int) -> str:
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if not 1 <= len(name) <= longest:
        raise ValueError(f"A name is 1 to {longest} characters long.")
    for letter in name:
        if letter in _BLANKS or (
            unicodedata.category(letter) in ("Cc", "Cf", "Cs") and letter not in _JOINERS
        ):
            raise ValueError(f"A name can't hold the invisible character U+{ord(letter):04X}.")
    if not any(letter.isalnum() for letter in name):
        raise ValueError("A name needs at least one letter or digit.")
    return name


def random_word(length: int) -> str:
    """With no vowels, so that nothing is spelled, and no letters or digits that look alike."""
    return "".join(secrets.choice("23456789bcdfghjkmnpqrstvwxz") for _ in range(length))
