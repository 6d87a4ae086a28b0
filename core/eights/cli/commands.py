"""What the commands share: exit codes, common options, and the client."""

import functools
import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from enum import IntEnum
from typing import Any, NoReturn

import click

from eights.cli.advice import explain
from eights.client import ApiError, Client

_SECONDS_IN = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}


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
            try:
                command(client, **options)
            except ApiError as refusal:
                raise click.ClickException(explain(refusal, click.get_current_context())) from None

    return run


def exit_failed() -> NoReturn:
    """End a command that has printed its result, when that result is a failure."""
    raise click.exceptions.Exit(Exit.FAILED)


def read_time(typed: str) -> datetime:
    """A time in ISO 8601, on this machine's clock unless it has an offset; or from now, as in +2h."""
    text = typed.strip()
    if ahead := re.fullmatch(r"\+(\d{1,5})([smhdw])", text):
        return datetime.now(UTC) + timedelta(seconds=int(ahead[1]) * _SECONDS_IN[ahead[2]])
    if re.fullmatch(r"\d{4}-?\d\d-?\d\d", text):
        raise click.BadParameter(f'Give the time of day too, as in "{text} 23:59".')
    try:
        return datetime.fromisoformat(text.upper()).astimezone()
    except (ValueError, OverflowError):
        forms = '"2031-05-30 17:00", 2031-05-30T17:00+02:00, +90m or +7d'
        raise click.BadParameter(f"Write a time as {forms}.") from None


def is_url(typed: str) -> bool:
    """Whether a bot was given by its URL, and not as a file."""
    return "://" in typed
