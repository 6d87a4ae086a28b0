"""`eights reveal`."""

import click

from eights.cli.common import terminal
from eights.cli.common.brackets import bracket_table, outcome_of, score_of, who_meets
from eights.cli.common.options import json_option
from eights.cli.common.server import with_client
from eights.client import Bracket, Client


@click.command()
@click.argument("tournament")
@click.option("--count", type=click.IntRange(0), help="Show the first this many, and hide the rest again.")
@click.option("--all", "everything", is_flag=True, help="Reveal every result.")
@json_option
@with_client
def reveal(client: Client, tournament: str, count: int | None, everything: bool, as_json: bool) -> None:
    """Reveal a knockout's next result, on the projector too.

    \b
    Examples:
      eights reveal TOURNAMENT
      eights reveal TOURNAMENT --all
    """
    if everything and count is not None:
        raise click.UsageError("Give --count or --all, not both.")
    bracket = client.reveal(tournament, count=count, all=everything)
    if as_json:
        terminal.say_json(bracket.json)
        return
    if everything or count is not None:
        terminal.show(bracket_table(bracket))
    else:
        _show_latest(bracket)
    left = terminal.count(bracket.to_reveal, "pairing")
    terminal.say(f"{left} still to be revealed." if bracket.to_reveal else "Everything is revealed.", "dim")


def _show_latest(bracket: Bracket) -> None:
    for stage in bracket.stages:
        for pairing in stage.pairings:
            if pairing.number == bracket.revealed:
                terminal.say(f"{stage.name}: {who_meets(pairing)}  {score_of(pairing)}".rstrip())
                terminal.say(f"Winner: {outcome_of(pairing) or 'not known yet'}", "bold")
