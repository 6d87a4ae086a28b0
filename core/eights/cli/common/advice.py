"""Puts a server's refusal in the command's own words: its options, and which command to try next."""

from collections.abc import Iterator

import click

from eights.cli.common.bot_files import names_an_upload
from eights.client import ApiError


def explain(refusal: ApiError, ctx: click.Context) -> str:
    """What the server said, and what to do about it."""
    if refusal.status == 401:
        cause = "This needs a token." if "Authorization" in refusal.detail else refusal.detail
        return f"{cause}\nSign in with `eights login`."
    reasons = [f"{_as_typed(field, ctx.command)}: {message}" for field, message in refusal.errors.items()]
    return "\n".join([*(reasons or [refusal.detail]), *_hints(str(refusal), ctx)])


def _as_typed(field: str, command: click.Command) -> str:
    """The option behind a field of the API: `games_per_match` is `--games`."""
    name, _, part = field.partition(".")
    for option in command.params:
        if isinstance(option, click.Option) and (name == option.name or f"--{name}" in option.opts):
            return f"{option.opts[0]} {part}".rstrip()
    return field


def _hints(said: str, ctx: click.Context) -> Iterator[str]:
    if "no such tournament" in said:
        yield "A tournament goes by its id, which `eights tournaments` lists."
    elif "There is no bot" in said:
        named = [ctx.params.get("bot"), *ctx.params.get("entrants", ()), *ctx.params.get("baselines", ())]
        if any(name and names_an_upload(name) for name in named):
            yield "A server knows a bot by the name that `eights submit` gave it, not by its file."
        yield "`eights bots` lists the names."
    elif "is taken" in said and ctx.command.name == "submit":
        yield "Give one with --name."
