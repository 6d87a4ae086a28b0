"""What the commands share: exit codes, common options, and the client."""

import functools
import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from enum import IntEnum
from typing import Any, NoReturn

import click

from eights.client import Client


class Exit(IntEnum):
    OK = 0
    FAILED = 1
    USAGE = 2
    UNREACHABLE = 3
    INTERRUPTED = 130


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for scripts.")
url_option = click.option("--url", help="The server.  [default: EIGHTS_URL, or the one you logged in to]")
secret_option = click.option(
    "--secret",
    envvar="EIGHTS_BOT_SECRET",
    show_envvar=True,
    help="An HTTP bot's signing secret: whsec_ and 24 to 64 bytes in base64.",
)


def with_client(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the --url option, and a client as its first argument."""

    @url_option
    @functools.wraps(command)
    def run(url: str | None, **options: Any) -> None:
        with Client.from_environment(url) as client:
            command(client, **options)

    return run


def exit_failed() -> NoReturn:
    """End a command that has printed its result, when that result is a failure."""
    raise click.exceptions.Exit(Exit.FAILED)


class Time(click.ParamType):
    """A time in ISO 8601, on this machine's clock unless it has an offset; or from now, as in +2h."""

    name = "time"
    _UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days"}  # noqa: RUF012

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> datetime:
        text = str(value).strip()
        if ahead := re.fullmatch(r"\+(\d{1,6})([smhd])", text):
            return datetime.now(UTC) + timedelta(**{self._UNITS[ahead[2]]: int(ahead[1])})
        if re.fullmatch(r"\d{4}-?\d\d-?\d\d", text):
            self.fail(f'Give the time of day too, as in "{text} 23:59".', param, ctx)
        try:
            return datetime.fromisoformat(text.upper()).astimezone()
        except (ValueError, OverflowError):
            self.fail('Write a time as "2031-05-30 17:00", 2031-05-30T17:00+02:00, +90m or +7d.', param, ctx)


def is_url(typed: str) -> bool:
    """Whether a bot was given by its URL, and not as a file."""
    return "://" in typed
