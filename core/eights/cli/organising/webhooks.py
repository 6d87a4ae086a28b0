"""`eights webhooks`."""

import click

from eights.cli.common import terminal
from eights.cli.common.options import json_option
from eights.cli.common.server import with_client
from eights.client import Client, Webhook


@click.command()
@click.argument("tournament")
@click.option("--add", metavar="URL", help="Have this URL told of the tournament's events.")
@click.option(
    "--event",
    "events",
    multiple=True,
    type=click.Choice(["version.checked", "ranks.changed", "tournament.ended"]),
    help="With --add: only this event. May be repeated.",
)
@click.option("--remove", metavar="ID", help="Send this webhook nothing more.")
@json_option
@with_client
def webhooks(
    client: Client,
    tournament: str,
    add: str | None,
    events: tuple[str, ...],
    remove: str | None,
    as_json: bool,
) -> None:
    """List, add or remove a tournament's webhooks.

    \b
    Example:
      eights webhooks TOURNAMENT --add https://chat.example.org/hooks/abc --event ranks.changed
    """
    if events and not add:
        raise click.UsageError("--event goes with --add.")
    if remove:
        client.remove_webhook(tournament, remove)
    added = client.add_webhook(tournament, add, events=events or None) if add else None
    present = list(client.webhooks(tournament))
    if as_json:
        terminal.say_json([each.json for each in present])
    elif present:
        rows = [(each.id, each.url, ", ".join(each.events), _last_message(each)) for each in present]
        terminal.show(terminal.table(("Id", "URL", "Events", "Last message"), rows))
        if added:
            terminal.say(f"Its messages are signed with {added.secret}")
    else:
        terminal.say("This tournament has no webhooks. Add one with --add URL.")


def _last_message(webhook: Webhook) -> str:
    return webhook.last_error or (
        terminal.local_time(webhook.delivered_at) if webhook.delivered_at else "none yet"
    )
