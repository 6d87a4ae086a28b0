"""The languages that an upload may be written in. The code for each is in a package of its own."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Language:
    name: str
    main_file: str
    source_suffixes: tuple[str, ...]
    """Files with these endings are text, and are stored in a bundle as UTF-8."""
    interpreter_module: str
    """Only a fork server imports it. `guest.interpreter` says what it must define."""


PYTHON = Language("python", "bot.py", (".py",), "eights.arena.uploads.python.interpreter")

LANGUAGES = {language.name: language for language in (PYTHON,)}
MAIN_FILES = {language.main_file: language for language in LANGUAGES.values()}
