"""`eights login`, `signup` and `logout`."""

import sys
from urllib.parse import parse_qs, urlsplit

import click

from eights.cli.common import terminal
from eights.cli.common.options import json_option
from eights.client import ApiError, Client, Credentials
from eights.client._login import DEFAULT_URL, Login, current_login, login_path, save_login
from eights.client._transport import clean_url

_LINK_PATH = "/sign-in/link"


@click.command()
@click.argument("url", default=DEFAULT_URL, envvar="EIGHTS_URL")
@click.option("--token", envvar="EIGHTS_TOKEN", show_envvar=True, help="If not given, it is asked for.")
@click.option("--email", help="Don't log in: have a new sign-in link mailed to you.")
@json_option
def login(url: str, token: str | None, email: str | None, as_json: bool) -> None:
    """Save a server and your token for the other commands.

    URL is by default the server that `eights-server up` starts on this machine. It may also be your
    one-time sign-in link, in quotes: that gives you a new token in place of any that you had.

    \b
    Examples:
      eights login https://eights.example.org
      eights login < token.txt
    """
    url, is_link, query = url.partition(_LINK_PATH)
    url = clean_url(url)
    if email:
        with Client(url) as client:
            client.request_link(email)
        terminal.note("If an account has this email, a link is on its way. Give it to `eights login`.", "")
        return
    if is_link:
        with Client(url) as client:
            player = client.use_link(parse_qs(urlsplit(query).query).get("code", [""])[0])
        _welcome(url, player, "Logged in", as_json)
        return
    token = (token or _ask_for_token()).strip()
    if not token:
        raise click.UsageError("No token was given. Your organiser has one for you, or a sign-in link.")
    with Client(url, token) as client:
        try:
            user = client.me()
        except ApiError as refusal:
            wrong_path = f"{url} is not a server's own URL. Leave off the page at its end."
            raise click.ClickException(wrong_path if refusal.status == 404 else str(refusal)) from None
    _save(Login(client.url, token))
    if as_json:
        terminal.say_json({"url": client.url, "name": user.name, "role": user.role})
    else:
        terminal.say(f"Logged in to {client.url} as {user.name} ({user.role}).")


def _save(login: Login) -> None:
    save_login(login)
    if current_login() != login:
        terminal.note("EIGHTS_URL or EIGHTS_TOKEN is set, and is used instead of this login until unset.")


def _ask_for_token() -> str:
    if sys.stdin.isatty():
        return str(click.prompt("Token", hide_input=True, err=True))
    return sys.stdin.readline().removeprefix("\ufeff")


@click.command()
@click.argument("url")
@click.argument("code")
@click.option("--name", required=True, help="Your name, or your team's.")
@json_option
def signup(url: str, code: str, name: str, as_json: bool) -> None:
    """Become a player with an invite code, and log in.

    \b
    Example:
      eights signup https://eights.example.org CODE --name "Team Nine"
    """
    with Client(url) as client:
        player = client.sign_up(code, name)
    _welcome(client.url, player, "Signed up", as_json)


def _welcome(url: str, player: Credentials, done: str, as_json: bool) -> None:
    # The token is shown before it is saved, since saving may fail and it is never given again.
    if as_json:
        terminal.say_json({"url": url, **player.json})
    else:
        terminal.say(f"{done} as {player.name}. Keep this token, for the pages and other machines:")
        terminal.say(player.token, "bold")
    _save(Login(url, player.token))


@click.command()
def logout() -> None:
    """Forget the saved server and token.

    \b
    Example:
      eights logout
    """
    login_path().unlink(missing_ok=True)
    terminal.note("Logged out.", "")
