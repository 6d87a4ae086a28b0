"""Shows how long bots take over a move."""

from collections.abc import Sequence

import click

from eights.cli.common import terminal
from eights.client import ThinkingTime

_CLOSE_TO_THE_CLOCK = 0.5

thinking_option = click.option(
    "--thinking", "with_thinking", is_flag=True, help="With --json, add the thinking times, which vary."
)


def show_thinking(times: Sequence[ThinkingTime]) -> None:
    """On standard error, so that one seed still gives one output."""
    if times:
        headings = ("Thinking", "Mean ms", "Worst ms", "Of its clock")
        table = terminal.table(headings, map(_row, times), numbers=headings[1:])
        terminal.console(stderr=True).print("", table)


def _row(time: ThinkingTime) -> tuple[object, ...]:
    share = terminal.plain(
        f"{time.clock_share:.0%}", "red" if time.clock_share >= _CLOSE_TO_THE_CLOCK else ""
    )
    return (time, f"{time.mean_ms:,.3f}", f"{time.worst_ms:,.1f}", share)
