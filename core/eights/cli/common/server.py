"""Gives a command its client."""

import functools
from collections.abc import Callable
from typing import Any

import click

from eights.cli.common.advice import explain
from eights.cli.common.options import url_option
from eights.client import ApiError, Client


def with_client(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the --url option, and a client as its first argument."""

    @url_option
    @functools.wraps(command)
    def run(url: str | None, **options: Any) -> None:
        with Client.from_environment(url) as client:
            try:
                command(client, **options)
            except ApiError as refusal:
                raise click.ClickException(explain(refusal, click.get_current_context())) from None

    return run
