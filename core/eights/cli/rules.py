"""`eights rulesets`, and the options that choose rules."""

import json
from pathlib import Path
from typing import Any

import click

from eights.cli import terminal
from eights.cli.commands import json_option
from eights.engine.rulesets import RULESETS
from eights.engine.words import describe


class RuleOptions(click.ParamType):
    """A JSON object, written out or in a file."""

    name = "json|file"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> dict[str, Any]:
        try:
            written_out = value.lstrip().startswith(("{", "["))
            options = json.loads(value if written_out else Path(value).read_bytes())
        except OSError as error:
            self.fail(f"""{value}: {error.strerror}. Give a file, or JSON: '{{"hand_size": 7}}'.""", param, ctx)
        except (ValueError, RecursionError) as error:
            self.fail(f"This is not JSON: {error}.", param, ctx)
        if not isinstance(options, dict):
            self.fail("""Give a JSON object, such as '{"hand_size": 7}'.""", param, ctx)
        return options


rules_option = click.option(
    "--rules", "rule_options", type=RuleOptions(), help="Options over the ruleset, as JSON or a file of it."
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
