"""Reads an option whose value is a JSON object, written out or in a file."""

import json
from pathlib import Path
from typing import Any

import click

from eights.engine.rulesets import RULESETS


def read_json_object(typed: str, example: str = """'{"name": "value"}'""") -> dict[str, Any]:
    try:
        found = json.loads(typed if typed.lstrip().startswith(("{", "[")) else Path(typed).read_bytes())
    except OSError as error:
        raise click.BadParameter(f"{typed}: {error.strerror}. Give a file, or JSON: {example}.") from None
    except (ValueError, RecursionError) as error:
        raise click.BadParameter(
            f"This is not JSON: {error}. If your shell drops quotes, give a file."
        ) from None
    if not isinstance(found, dict):
        raise click.BadParameter(f"Give a JSON object, such as {example}.")
    return found


def read_rule_options(typed: str) -> dict[str, Any]:
    if typed.lower() in RULESETS and not Path(typed).is_file():
        raise click.BadParameter(f"For a named ruleset, write --ruleset {typed}.")
    return read_json_object(typed, """'{"hand_size": 7}'""")
