"""The options that choose rules."""

import json
from pathlib import Path
from typing import Any

import click

from eights.engine.rulesets import RULESETS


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
