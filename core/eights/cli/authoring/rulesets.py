"""`eights rulesets`."""

import click

from eights.cli.common import terminal
from eights.cli.common.options import json_option
from eights.engine.rulesets import RULESETS
from eights.engine.words import describe


@click.command()
@click.argument(
    "name", required=False, type=click.Choice(list(RULESETS), case_sensitive=False), metavar="[NAME]"
)
@json_option
def rulesets(name: str | None, as_json: bool) -> None:
    """List the named rulesets, or explain one.

    \b
    Examples:
      eights rulesets
      eights rulesets pesten
    """
    chosen = [RULESETS[name]] if name else list(RULESETS.values())
    if as_json:
        items = [{"name": r.name, "description": r.description, "rules": r.rules.to_json()} for r in chosen]
        terminal.say_json(items[0] if name else {"items": items})
    elif name:
        terminal.say(name, "bold")
        for sentence in describe(chosen[0].rules):
            terminal.say(f"- {sentence}")
    else:
        rows = [(ruleset.name, ruleset.description) for ruleset in chosen]
        terminal.show(terminal.table(["Ruleset", "Description"], rows))
