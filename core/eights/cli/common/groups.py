"""Naming a group, a team or a person on the command line."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

import click

from eights.cli.common import terminal
from eights.client import Client, Group, Team

Named = TypeVar("Named", Group, Team)

ID_KINDS = ("student_id", "login", "lms_id", "github")

group_option = click.option(
    "--group", help="A group's name or id.  [default: your only one that is not archived]"
)
id_option = click.option(
    "--id",
    "ids",
    multiple=True,
    metavar="KIND=TEXT",
    callback=lambda ctx, option, typed: read_pairs(typed, ID_KINDS),
    help=f"What they are known by: {', '.join(ID_KINDS)}. It may be repeated.",
)
yes_option = click.option("-y", "--yes", is_flag=True, help="Don't ask first. It is needed in a script.")


def find_group(client: Client, typed: str | None) -> Group:
    """By its id or its name. With nothing typed, the user's only group that is not archived."""
    groups = list(client.groups())
    if typed is not None:
        return _named(groups, typed, "group")
    present = [group for group in groups if not group.archived]
    if not present:
        raise click.ClickException("You have no group that is not archived. See `eights group --help`.")
    if len(present) > 1:
        raise click.UsageError(f"Name a group with --group: {', '.join(group.name for group in present)}.")
    return present[0]


def group_id(client: Client, typed: str | None) -> str | None:
    """For a command that means the whole server unless a group is named."""
    return None if typed is None else find_group(client, typed).id


def find_team(client: Client, group: Group, typed: str) -> Team:
    return _named(list(client.teams(group.id)), typed, "team")


def read_pairs(typed: Iterable[str], kinds: Iterable[str]) -> dict[str, str]:
    """From options that are written KIND=TEXT."""
    pairs = {}
    for each in typed:
        kind, equals, text = each.partition("=")
        kind = kind.strip().lower().replace("-", "_")
        if not equals or kind not in kinds:
            raise click.BadParameter(f"Write KIND=TEXT, where KIND is one of {', '.join(kinds)}.")
        pairs[kind] = text
    return pairs


def changed_ids(before: Mapping[str, str] | None, typed: Mapping[str, str]) -> dict[str, str]:
    """The kinds that weren't typed stay, and an empty one goes."""
    return {kind: text for kind, text in {**(before or {}), **typed}.items() if text}


def ids_in_words(ids: Mapping[str, str] | None) -> str:
    return " ".join(f"{kind}={text}" for kind, text in (ids or {}).items())


def confirm_or_stop(doing: str, yes: bool) -> None:
    """`doing` is as in "erase Ada for good"."""
    if not (yes or terminal.is_interactive()):
        raise click.UsageError(f"This would {doing}. Add --yes.")
    if not (yes or terminal.confirm(f"{doing[0].upper()}{doing[1:]}?")):
        raise click.ClickException("Nothing was changed.")


def _named(among: list[Named], typed: str, noun: str) -> Named:
    found = [each for each in among if each.name.casefold() == typed.strip().casefold()]
    found = found or [each for each in among if each.id == typed]
    if not found:
        raise click.ClickException(f"There is no {noun} '{typed}'. `eights {noun} list` shows them.")
    if len(found) > 1:
        ids = ", ".join(each.id for each in found)
        raise click.UsageError(f"Several {noun}s are named '{typed}'. Give the id of one: {ids}.")
    return found[0]
