"""Checks the installed Eights: it is compiled, and plays the same games as its own source does."""

import importlib
import importlib.machinery
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import eights

_PROJECT = Path(__file__).parents[1] / "pyproject.toml"
_PLAY = "play bot.py counter random --table-size 3 --ruleset pesten --games 30 --seed 1 --export games.jsonl"


def uncompiled_modules() -> list[str]:
    sources = tomllib.loads(_PROJECT.read_text(encoding="utf-8"))["tool"]["eights"]["compiled"]
    names = [source.removeprefix("core/").removesuffix(".py").replace("/", ".") for source in sources]
    files = {name: importlib.import_module(name).__file__ or "" for name in names}
    return [name for name in names if not files[name].endswith(tuple(importlib.machinery.EXTENSION_SUFFIXES))]


def games_played(folder: Path, package: Path) -> bytes:
    """By the starter bot. It runs unconfined, since a build's container may allow no sandbox."""
    folder.mkdir()
    environment = os.environ | {"PYTHONPATH": str(package.parent)}
    for command in ("new", f"{_PLAY} --in-process"):
        subprocess.run(
            [sys.executable, "-m", "eights.cli", *command.split()], cwd=folder, env=environment, check=True
        )
    return (folder / "games.jsonl").read_bytes()


def main() -> None:
    if uncompiled := uncompiled_modules():
        sys.exit(f"These are not compiled, so look for the compiler's error: {', '.join(uncompiled)}")
    installed = Path(eights.__file__).parent
    with tempfile.TemporaryDirectory() as temporary:
        source = Path(temporary, "source", "eights")
        shutil.copytree(installed, source, ignore=shutil.ignore_patterns("*.so", "*.pyd"))
        compiled = games_played(Path(temporary, "compiled"), installed)
        if compiled != games_played(Path(temporary, "interpreted"), source):
            sys.exit("The compiled engine and its source play different games.")
    print(f"{installed} is compiled, and plays as its source does.")


if __name__ == "__main__":
    main()
