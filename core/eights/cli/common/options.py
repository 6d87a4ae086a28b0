"""Options and arguments that many commands take."""

from collections.abc import Callable

import click

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for scripts.")
url_option = click.option("--url", help="The server.  [default: EIGHTS_URL, or the one you logged in to]")
secret_option = click.option(
    "--secret",
    envvar="EIGHTS_BOT_SECRET",
    show_envvar=True,
    help="An HTTP bot's signing secret: whsec_ and 24 to 64 bytes in base64.",
)


def limit_option(default: int) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(
        "--limit", type=click.IntRange(1, 10**9), default=default, show_default=True, help="How many."
    )


def version_options(command: Callable[..., None]) -> Callable[..., None]:
    """What a new version of any kind may be given."""
    options = (
        click.option(
            "--name", help="The bot's name.  [default: your entry's in --tournament, else your own]"
        ),
        click.option("--tournament", help="The id of an open tournament to join."),
        click.option("--note", help="For yourself: what is new in this version."),
        click.option("--move-time-ms", type=int, help="For a slow bot, the time that it needs for a move."),
    )
    for option in reversed(options):
        command = option(command)
    return command


def is_url(typed: str) -> bool:
    """Whether a bot was given by its URL, and not as a file."""
    return "://" in typed
