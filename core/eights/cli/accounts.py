"""`eights login`, `signup`, `logout`, `invite` and `roster import`."""

import csv
import io
import sys
from collections import Counter
from datetime import datetime
from pathlib import Path
from typing import BinaryIO

import click

from eights.cli import terminal
from eights.cli.commands import json_option, read_time, with_client
from eights.cli.files import new_private_file, to_stdout
from eights.client import ApiError, Client
from eights.client._login import DEFAULT_URL, Login, current_login, login_path, save_login
from eights.client._transport import clean_url


@click.command()
@click.argument("url", default=DEFAULT_URL, envvar="EIGHTS_URL")
@click.option("--token", envvar="EIGHTS_TOKEN", show_envvar=True, help="If not given, it is asked for.")
@json_option
def login(url: str, token: str | None, as_json: bool) -> None:
    """Save a server and your token for the other commands.

    URL is by default the server that `eights-server up` starts on this machine.

    \b
    Examples:
      eights login https://eights.example.org
      eights login < token.txt
    """
    url = clean_url(url)
    token = (token or _ask_for_token()).strip()
    if not token:
        raise click.UsageError("No token was given. Your organiser has one for you.")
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
    # The token is shown before it is saved, since saving may fail and it is never given again.
    if as_json:
        terminal.say_json({"url": client.url, **player.json})
    else:
        terminal.say(f"Signed up as {player.name}. Keep this token, for the pages and other machines:")
        terminal.say(player.token, "bold")
    _save(Login(client.url, player.token))


@click.command()
def logout() -> None:
    """Forget the saved server and token.

    \b
    Example:
      eights logout
    """
    login_path().unlink(missing_ok=True)
    terminal.note("Logged out.", "")


@click.command()
@click.option("--max-uses", type=click.IntRange(1), help="How many people may sign up with it.")
@click.option("--expires-at", type=read_time, metavar="TIME", help='As in "2031-05-30 17:00", or +2d.')
@click.option("--note", help="For yourself: whom it is for.")
@json_option
@with_client
def invite(
    client: Client, max_uses: int | None, expires_at: datetime | None, note: str | None, as_json: bool
) -> None:
    """Make a code with which people sign themselves up.

    \b
    Example:
      eights invite --max-uses 40 --expires-at +2d
    """
    made = client.create_invite(max_uses=max_uses, expires_at=expires_at, note=note)
    if as_json:
        terminal.say_json(made.json)
        return
    until = f" until {terminal.moment(made.expires_at)}" if made.expires_at else ""
    terminal.say(
        f"{terminal.count(made.max_uses, 'person', 'people')} can sign up{until}, on the pages or with:"
    )
    terminal.say(f"eights signup {client.url} {made.code} --name NAME", "bold")


@click.group()
def roster() -> None:
    """Import a class list, and get a token for each person.

    \b
    Example:
      eights roster import class.csv --output tokens.csv
    """


@roster.command("import")
@click.argument("file", type=click.File("rb"))
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A new file for the tokens.  [default: standard output]",
)
@click.option("--renew-tokens", is_flag=True, help="Replace the tokens of players who are there already.")
@json_option
@with_client
def import_roster(
    client: Client, file: BinaryIO, output: Path | None, renew_tokens: bool, as_json: bool
) -> None:
    """Add everyone in FILE, and give a CSV of their tokens to hand out.

    FILE is a spreadsheet saved as CSV or text, with a name column, or first name and last name; email and
    role are optional. Either everyone is added or nobody is, and importing again adds nobody twice.

    \b
    Example:
      eights roster import class.csv --output tokens.csv
    """
    if as_json and output:
        raise click.UsageError("--json prints the tokens, so it doesn't go with --output.")
    content = file.read()
    if as_json:
        people = client.import_roster(content, renew_tokens=renew_tokens)
        terminal.say_json({"items": [person.json for person in people]})
        return
    if output:
        # The file is made first: the tokens are shown only once, so they must have somewhere to go.
        with new_private_file(output) as tokens:
            tokens.write(table := client.import_roster_csv(content, renew_tokens=renew_tokens))
    else:
        to_stdout([table := client.import_roster_csv(content, renew_tokens=renew_tokens)])
    statuses = Counter(row["status"] for row in csv.DictReader(io.StringIO(table.decode("utf-8-sig"))))
    summary = ", ".join(f"{number} {status}" for status, number in statuses.items())
    terminal.note(f"Imported: {summary}.", "")
    if output and statuses.keys() != {"existing"}:
        terminal.note(f"The tokens are in {output}.", "")
    if "existing" in statuses and not renew_tokens:
        terminal.note("Existing users keep their tokens, which can't be shown again: see --renew-tokens.", "")
