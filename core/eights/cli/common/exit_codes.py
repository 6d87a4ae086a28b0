"""How the command ends."""

from enum import IntEnum
from typing import NoReturn

import click


class Exit(IntEnum):
    OK = 0
    FAILED = 1
    USAGE = 2
    UNREACHABLE = 3
    INTERRUPTED = 130


def exit_failed() -> NoReturn:
    """End a command that has printed its result, when that result is a failure."""
    raise click.exceptions.Exit(Exit.FAILED)
