"""What an upload's file is called, for commands that must tell one without loading the arena."""

from pathlib import Path

MAIN_FILES = ("bot.py", "bot.js", "bot.wasm")
SUFFIXES = (".py", ".js", ".mjs", ".cjs", ".wasm", ".zip")


def default_bot() -> str:
    """The main file that is in this folder; bot.py if there is none."""
    return next((name for name in MAIN_FILES if Path(name).is_file()), MAIN_FILES[0])


def names_an_upload(word: str) -> bool:
    return Path(word).suffix.lower() in SUFFIXES
