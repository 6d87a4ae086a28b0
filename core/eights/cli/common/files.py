"""Writes files so that a failure leaves no half of a file, and spoils no file that was there."""

import codecs
import os
import secrets
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import click

from eights.cli.common import terminal


def to_stdout(chunks: Iterable[bytes]) -> None:
    """Byte for byte, except to a terminal, which gets harmless text."""
    if sys.stdout.isatty():
        sys.stdout.writelines(
            map(terminal.escape_controls, codecs.iterdecode(chunks, "utf-8-sig", "replace"))
        )
    else:
        sys.stdout.buffer.writelines(chunks)
    sys.stdout.flush()


def to_file(chunks: Iterable[bytes], path: Path) -> None:
    with replacing(path) as file:
        file.writelines(chunks)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once everything is written."""
    if path.exists() and not path.is_file():  # a device or a pipe
        with path.open("wb") as stream:
            yield stream
        return
    if not path.parent.is_dir():
        raise click.ClickException(f"There is no folder {path.parent}.")
    target = path.resolve()
    partial = target.with_name(f".{target.name}.{secrets.token_hex(4)}.part")
    try:
        with partial.open("xb") as file:
            yield file
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def new_private_file(path: Path) -> Iterator[BinaryIO]:
    """A file that only its owner can read. It is removed again if nothing is written to it."""
    try:
        file = open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600))  # noqa: SIM115
    except FileExistsError:
        raise click.ClickException(f"{path} exists, and may hold tokens. Name a new file.") from None
    try:
        with file:
            yield file
    finally:
        if not path.stat().st_size:
            path.unlink()
