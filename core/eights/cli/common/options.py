"""Options and arguments that many commands take."""

import click

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for scripts.")
url_option = click.option("--url", help="The server.  [default: EIGHTS_URL, or the one you logged in to]")
secret_option = click.option(
    "--secret",
    envvar="EIGHTS_BOT_SECRET",
    show_envvar=True,
    help="An HTTP bot's signing secret: whsec_ and 24 to 64 bytes in base64.",
)


def is_url(typed: str) -> bool:
    """Whether a bot was given by its URL, and not as a file."""
    return "://" in typed
