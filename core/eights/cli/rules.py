"""`eights rulesets`, and the options that choose rules."""

import json
from pathlib import Path
from typing import Any

import click

from eights.cli import terminal
from eights.cli.commands import json_option
from eights.engine.rulesets import RULESETS
from eights.engine.words import describe


def read_rule_options(typed: str) -> dict[str, Any]:
    """A JSON object, written out or in a file."""
    example = """'{"hand_size": 7}'"""
    if typed.lower() in RULESETS and not Path(typed).is_file():
        raise click.BadParameter(f"For a named ruleset, write --ruleset {typed}.")
    try:
        options = json.loads(typed if typed.lstrip().startswith(("{", "[")) else Path(typed).read_bytes())
    except OSError as error:
        raise click.BadParameter(f"{typed}: {error.strerror}. Give a file, or JSON: {example}.") from None
    except (ValueError, RecursionError) as error:
        raise click.BadParameter(
            f"This is not JSON: {error}. If your shell drops quotes, give a file."
        ) from None
    if not isinstance(options, dict):
        raise click.BadParameter(f"Give a JSON object, such as {example}.")
    return options


rules_option = click.option(
    "--rules", "rule_options", type=read_rule_options, metavar="JSON|FILE", help="Options over the ruleset."
)
ruleset_name = click.Choice(list(RULESETS), case_sensitive=False)


@click.command()
@click.argument("name", required=False, type=ruleset_name, metavar="[NAME]")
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
