"""Which bot or tournament a user means when they name none."""

import re
from collections.abc import Callable
from itertools import islice
from unicodedata import category

import click

from eights.cli.common import terminal
from eights.client import ApiError, Client, Tournament

_LONGEST_NAME = 64
_TOURNAMENTS_SEARCHED = 2000


def name_to_submit(client: Client, tournament: str | None) -> str:
    """Their entry in the tournament, else their own name.

    A file's name won't do: names are shared across a server, a class all call their files the same, and a
    student who renames theirs would go on being marked on the old one.
    """
    user = client.me().name
    entrants = client.tournament(tournament).entrants if tournament else ()
    entered = {entrant.bot for entrant in entrants if entrant.owner == user}
    return entered.pop() if len(entered) == 1 else _bot_name_of(user)


def own_bot(client: Client) -> str:
    """Their only bot."""
    names = [bot.name for bot in client.bots(owner=client.me().name)]
    if not names:
        raise click.ClickException("You have no bot on this server yet. `eights submit` sends one.")
    if len(names) > 1:
        raise click.UsageError(f"Name one of your bots: {', '.join(names)}.")
    return names[0]


def named_or_own_tournament(
    client: Client,
    id: str | None,
    kind: str = "tournament",
    is_of_kind: Callable[[Tournament], bool] = lambda tournament: True,
) -> Tournament:
    """Without an id, the newest of its kind that they scheduled or have a bot in, or else the server's."""
    if id:
        return client.tournament(id)
    try:
        user = client.me().name
    except ApiError:
        user = None
    newest = None
    for tournament in filter(is_of_kind, islice(client.tournaments(), _TOURNAMENTS_SEARCHED)):
        if not user or user in (tournament.owner, *(entrant.owner for entrant in tournament.entrants)):
            return tournament
        newest = newest or tournament
    if not newest:
        raise click.ClickException(f"There is no {kind} yet. `eights schedule` makes one.")
    terminal.note(f"You have no recent {kind} of your own, so this is the server's newest.")
    return newest


def _bot_name_of(user: str) -> str:
    # Vowel signs and joiners are parts of letters in many scripts, though `\w` leaves them out.
    kept = (c if c in "_.\u200c\u200d" or c.isalnum() or category(c) in ("Mn", "Mc") else " " for c in user)
    return re.sub(" +", "-", "".join(kept))[:_LONGEST_NAME].strip("-_.")
