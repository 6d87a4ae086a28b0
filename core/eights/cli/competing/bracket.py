"""`eights bracket`."""

import click

from eights.cli.common import reports, terminal
from eights.cli.common.brackets import bracket_table
from eights.cli.common.defaults import named_or_own_tournament
from eights.cli.common.options import json_option
from eights.cli.common.server import with_client
from eights.client import Client


@click.command()
@click.argument("tournament", required=False)
@click.option("--as-revealed", is_flag=True, help="Only the results that the host has revealed.")
@json_option
@with_client
def bracket(client: Client, tournament: str | None, as_revealed: bool, as_json: bool) -> None:
    """Show who meets whom in a knockout, and who went through.

    TOURNAMENT is its id; by default your newest knockout. The number before a bot is its seeding.

    \b
    Examples:
      eights bracket
      eights bracket TOURNAMENT --as-revealed
    """
    knockout = named_or_own_tournament(client, tournament, "knockout", reports.has_stages)
    found = client.bracket(knockout.id, as_revealed=as_revealed)
    if as_json:
        terminal.say_json({"tournament": knockout.id, **found.json})
        return
    terminal.say(reports.headline(knockout))
    terminal.show(bracket_table(found))
    if found.to_reveal and (as_revealed or knockout.hide_results):
        terminal.say(f"{terminal.count(found.to_reveal, 'pairing')} still to be revealed.", "dim")
