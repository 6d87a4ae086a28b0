"""`eights new`."""

import shlex
from dataclasses import dataclass
from importlib import resources
from pathlib import Path

import click

from eights.cli.common import terminal
from eights.cli.common.options import json_option


@dataclass(frozen=True, slots=True)
class Starter:
    """Its files are in `starters`, in a folder of its language's name."""

    suffix: str
    build: str | None = None
    """The command that makes bot.wasm of {file}."""


STARTERS = {
    "python": Starter(".py"),
    "javascript": Starter(".js"),
    "rust": Starter(".rs", "rustc -O -C strip=debuginfo --target wasm32-wasip1 {file} -o bot.wasm"),
    "go": Starter(".go", "GOOS=wasip1 GOARCH=wasm go build -o bot.wasm {file}"),
    "c": Starter(".c", "clang --target=wasm32-wasi -O2 -g {file} -o bot.wasm"),
}


@click.command()
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option(
    "--language",
    type=click.Choice(list(STARTERS), case_sensitive=False),
    help="[default: as FILE's ending says, else python]",
)
@json_option
def new(file: Path | None, language: str | None, as_json: bool) -> None:
    """Write a commented starter bot.

    FILE is bot.py, bot.js and so on, unless you name another. A file that exists is left alone.

    \b
    Examples:
      eights new
      eights new careful.py
      eights new --language rust
    """
    file = file or Path()
    language = language or next((name for name in STARTERS if STARTERS[name].suffix == file.suffix), "python")
    starter = STARTERS[language]
    if file.is_dir():
        file /= f"bot{starter.suffix}"
    elif file.suffix != starter.suffix:
        file = file.with_name(file.name + starter.suffix)
    if file.exists():
        raise click.ClickException(
            f"{file} exists. Name another file, as in `eights new second{starter.suffix}`."
        )
    _write(language, file)
    typed = shlex.quote(file.as_posix())
    build = starter.build and starter.build.format(file=typed)
    if as_json:
        terminal.say_json({"file": str(file)} | ({"build": build} if build else {}))
    elif build:
        terminal.say(f"Wrote {file}; its first lines say what it needs. Next:")
        terminal.say(f"  {build}\n  eights play bot.wasm greedy")
    else:
        terminal.say(f"Wrote {file}. Next: eights play {typed} greedy")


def _write(language: str, file: Path) -> None:
    """Also writes the files that go beside it, unless they are there."""
    main = f"bot{file.suffix}"
    called = file.name if file.stem.replace("-", "_").isidentifier() else "FILE"
    templates = resources.files(__package__).joinpath("starters", language).iterdir()
    # Python's is kept as text, so that no tool takes it for a module of ours.
    texts = {each.name.removesuffix(".txt"): each.read_text(encoding="utf-8") for each in templates}
    if file.name != main and file.name in texts:
        raise click.ClickException(f"The starter has a {file.name} of its own. Name another file.")
    file.parent.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        path = file if name == main else file.with_name(name)
        if not path.exists():
            with path.open("x", encoding="utf-8") as written:
                written.write(text.replace(main, called))
