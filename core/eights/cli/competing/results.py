"""`eights results` and `eights games`."""

from itertools import islice
from typing import get_args

import click

from eights.cli.common import terminal
from eights.cli.common.defaults import named_or_own_tournament, own_bot, own_entries
from eights.cli.common.options import json_option, limit_option
from eights.cli.common.server import with_client
from eights.client import Appearance, Client, GameResult, Tournament
from eights.client._api.games import Outcome


@click.command()
@click.argument("bot", required=False)
@limit_option(20)
@json_option
@with_client
def results(client: Client, bot: str | None, limit: int, as_json: bool) -> None:
    """Show how a bot has done in each tournament, newest first.

    BOT may be left out if you have only one.

    \b
    Examples:
      eights results
      eights results mine@2
    """
    bot = bot or own_bot(client)
    found = list(islice(client.results(bot), limit))
    if as_json:
        terminal.say_json({"items": [each.json for each in found]})
    elif not found:
        terminal.say(f"{bot} is in no tournament yet.")
    else:
        figures = ("Version", "Rank", "Wins", "Games", "Faults")
        table = terminal.table(("Id", "Name", "Status", *figures), map(_appearance, found), numbers=figures)
        table.columns[0].no_wrap = True
        terminal.show(table)


def _appearance(found: Appearance) -> tuple[object, ...]:
    where = (found.tournament, found.name, found.status, found.version)
    if found.win_rate is None:
        return (*where, "baseline" if found.baseline else None)
    rank = f"{found.rank} of {found.ranked}" if found.ranked else found.rank
    return (*where, rank, f"{found.win_rate:.1%}", f"{found.games:,}", found.fault_count)


@click.command()
@click.argument("tournament", required=False)
@click.argument("bot", required=False)
@click.option("--outcome", type=click.Choice(get_args(Outcome)), help="Only the games that went so for BOT.")
@limit_option(20)
@json_option
@with_client
def games(
    client: Client,
    tournament: str | None,
    bot: str | None,
    outcome: Outcome | None,
    limit: int,
    as_json: bool,
) -> None:
    """List a bot's games in a tournament, such as its losses.

    TOURNAMENT is its id; by default your newest. BOT is by default your entry in it. Games that no longer
    count are left out.

    \b
    Examples:
      eights games --outcome lost
      eights games TOURNAMENT mine@2 --outcome forfeited
    """
    played_in = named_or_own_tournament(client, tournament)
    bot = bot or _own_entry(client, played_in)
    # A match of any outcome can hold a lost game, but only one with a forfeit holds a forfeited one.
    matches = client.matches(played_in.id, bot=bot, outcome=outcome if outcome == "forfeited" else None)
    counted = (match for match in matches if match.counts)
    found = list(
        islice((g for match in counted for g in client.games(match.id, bot=bot, outcome=outcome)), limit)
    )
    if as_json:
        terminal.say_json({"items": [game.json for game in found]})
    elif not found:
        terminal.say(f"{bot} has no {f'{outcome} ' if outcome else ''}games in {played_in.name}.")
    else:
        terminal.show(terminal.table(("Game", "Points, by seat"), map(_game, found)))
        terminal.say(f"To see one card by card: {client.url}/games/{found[0].id}", "dim")


def _own_entry(client: Client, tournament: Tournament) -> str:
    entries = own_entries(client, client.me(), tournament)
    if len(entries) != 1:
        raise click.UsageError(f"Name a bot too, as in `eights games {tournament.id} BOT`.")
    return entries[0]


def _game(game: GameResult) -> tuple[str, str]:
    remarks = dict.fromkeys(game.winner_seats, " (won)") | {f.seat: f" ({f.cause})" for f in game.faults}
    scores = (f"{bot} {game.totals[seat]}{remarks.get(seat, '')}" for seat, bot in enumerate(game.seats))
    return game.id, ", ".join(scores)
