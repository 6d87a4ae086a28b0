"""Which bot or tournament a user means when they name none."""

import re
from collections.abc import Callable
from itertools import islice
from unicodedata import category

import click

from eights.cli.common import terminal
from eights.client import Account, ApiError, Client, Tournament

_LONGEST_NAME = 64
_TOURNAMENTS_SEARCHED = 2000


def name_to_submit(client: Client, tournament: str | None) -> str:
    """Their entry in the tournament, else the name that the server has for them or their team.

    A file's name won't do: names are shared across a server, a class all call their files the same, and a
    student who renames theirs would go on being marked on the old one.
    """
    user = client.me()
    entered = own_entries(client, user, client.tournament(tournament)) if tournament else []
    if tournament and user.groups:
        # Each group has a name of its own, so that one course's file never replaces another's entry.
        user = client.me(tournament=tournament)
    return entered[0] if len(entered) == 1 else user.default_bot_name or _bot_name_of(user.name)


def own_entries(client: Client, user: Account, tournament: Tournament) -> list[str]:
    """The names of their bots, and their team's, that are entered."""
    shared = {bot.name for bot in client.bots(owner=user.name)} if user.groups else ()
    return sorted({each.bot for each in tournament.entrants if each.owner == user.name or each.bot in shared})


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
    """Without an id, the newest of its kind that is their own or their group's, or else the server's."""
    if id:
        return client.tournament(id)
    try:
        user = client.me()
    except ApiError:
        user = None
    newest = None
    for tournament in filter(is_of_kind, islice(client.tournaments(), _TOURNAMENTS_SEARCHED)):
        if not user or _is_theirs(tournament, user):
            return tournament
        newest = newest or tournament
    if not newest:
        raise click.ClickException(f"There is no {kind} yet. `eights schedule` makes one.")
    terminal.note(f"You have no recent {kind} of your own, so this is the server's newest.")
    return newest


def _is_theirs(tournament: Tournament, user: Account) -> bool:
    if any(group.id == tournament.group for group in user.groups):
        return True
    return user.name in (tournament.owner, *(entrant.owner for entrant in tournament.entrants))


def _bot_name_of(user: str) -> str:
    """For a server too old to give a default."""
    # Vowel signs and joiners are parts of letters in many scripts, though `\w` leaves them out.
    kept = (c if c in "_.\u200c\u200d" or c.isalnum() or category(c) in ("Mn", "Mc") else " " for c in user)
    return re.sub(" +", "-", "".join(kept))[:_LONGEST_NAME].strip("-_.")
