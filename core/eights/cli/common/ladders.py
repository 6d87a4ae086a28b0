"""Tells an author how a version is doing in a ladder."""

import time

from eights.cli.common import terminal
from eights.client import Bot, Client, Comparison, Standing

_LOOK_SECONDS = 0.5


def comparison_in_words(comparison: Comparison | None) -> str:
    if comparison is None:
        return ""
    points = round(comparison.win_rate_difference * 100, 1)
    if not points:
        return f"the same as version {comparison.version}"
    luck = "which could be luck" if comparison.within_luck else "which is more than luck"
    return f"{abs(points)} points {'above' if points > 0 else 'below'} version {comparison.version}, {luck}"


def show_placing(client: Client, ladder: str, bot: Bot, seconds: float) -> None:
    """Say where the version ranks, if it has played all its games within `seconds`."""
    row = _finished_row(client, ladder, bot, seconds)
    if row is None:
        terminal.say(f"Follow it with: eights standings {ladder} --watch")
    elif row.games:
        history = list(client.history(ladder, bot=f"{bot.name}@{bot.version}"))
        compared = comparison_in_words(history[-1].versus_previous if history else None)
        terminal.say(f"It ranks {row.rank}, winning {row.win_rate:.1%}{f': {compared}' if compared else ''}.")


def _finished_row(client: Client, ladder: str, bot: Bot, seconds: float) -> Standing | None:
    end = time.monotonic() + seconds
    while True:
        # Others' versions may keep the ladder as a whole from ever catching up.
        standings = client.standings(ladder, wait=_LOOK_SECONDS)
        for row in standings.items:
            if (row.bot, row.version) == (bot.name, bot.version) and not row.catching_up:
                return row
        if standings.caught_up or standings.status != "running" or time.monotonic() >= end:
            return None
