"""`eights serve-bot`."""

from pathlib import Path

import click

from eights.cli.common import terminal
from eights.cli.common.bot_files import default_bot
from eights.cli.common.options import json_option, secret_option
from eights.cli.local.bot_server import BotServer
from eights.cli.local.bots import checked_secret, local_bot


@click.command("serve-bot", context_settings={"show_default": True})
@click.argument("file", default=default_bot, type=click.Path(exists=True, path_type=Path))
@click.option("--host", default="127.0.0.1", help="The address to listen on; 0.0.0.0 for all.")
@click.option("--port", type=click.IntRange(0, 65535), default=8809, help="0 picks a free one.")
@secret_option
@json_option
def serve_bot(file: Path, host: str, port: int, secret: str | None, as_json: bool) -> None:
    """Serve a strategy file as an HTTP bot.

    FILE is a .py, .js or .wasm file, a .zip or a folder. It runs in this process, and each game has its own
    globals, as on a server. With a secret, only requests signed with it are answered.

    \b
    Examples:
      eights serve-bot bot.py
      eights serve-bot bot.py --host 0.0.0.0 --secret whsec_...
    """
    secret = checked_secret(secret)
    bot = local_bot(file)
    try:
        server = BotServer((host, port), bot, secret)
    except (OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", "not a host name")
        raise click.ClickException(
            f"Can't listen on {host}:{port}: {reason}. Try --port or --host."
        ) from None
    with server:
        if problem := server.games.load_problem():
            raise click.ClickException(problem)
        if as_json:
            terminal.say_json({"url": server.url, "checks_signatures": secret is not None})
        else:
            signatures = "Signatures are checked." if secret else "Without --secret, it answers anyone."
            terminal.say(f"Serving {file} at {server.url}\n{signatures} Ctrl-C stops it.")
        server.serve_forever()
