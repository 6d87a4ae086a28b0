"""`eights history`."""

from collections import deque

import click

from eights.cli.common import terminal
from eights.cli.common.defaults import named_or_own_tournament
from eights.cli.common.ladders import comparison_in_words
from eights.cli.common.options import json_option, limit_option
from eights.cli.common.server import with_client
from eights.client import Client, HistoryRow


@click.command()
@click.argument("tournament", required=False)
@click.argument("bot", required=False)
@click.option("--all", "everything", is_flag=True, help="Every row that was recorded.")
@limit_option(30)
@json_option
@with_client
def history(
    client: Client, tournament: str | None, bot: str | None, everything: bool, limit: int, as_json: bool
) -> None:
    """Show how a ladder's ranks moved, or how each of a bot's versions did.

    TOURNAMENT is its id; by default your newest ladder. The newest row comes last. With BOT there is a row
    for each version, which says whether it did better than the one before.

    \b
    Examples:
      eights history
      eights history TOURNAMENT mine
    """
    ladder = named_or_own_tournament(client, tournament, "ladder", lambda found: found.ladder)
    found = client.history(ladder.id, bot=bot, moves_only=not (everything or bot))
    rows = deque({row.version: row for row in found}.values() if bot and not everything else found, limit)
    if as_json:
        terminal.say_json({"items": [row.json for row in rows]})
    elif not rows:
        terminal.say(f"{bot or 'Nobody'} has {'no' if bot else 'a'} rank in {ladder.name} yet.")
    else:
        headings = ("At", "Bot", "Rank", "Wins", "Rating", "That is")
        terminal.show(terminal.table(headings, map(_row, rows), numbers=("Rank", "Wins", "Rating")))


def _row(row: HistoryRow) -> tuple[object, ...]:
    figures = (row.rank, f"{row.win_rate:.1%}", f"{row.rating:.0f}")
    return (terminal.local_time(row.at), row, *figures, comparison_in_words(row.versus_previous))
