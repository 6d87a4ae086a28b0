"""Reads a time as people type it."""

import re
from datetime import UTC, datetime, timedelta

import click

from eights.cli.common import terminal

_SECONDS_IN = {"s": 1, "m": 60, "h": 3600}
_DAYS_IN = {"d": 1, "w": 7}


def read_time(typed: str) -> datetime:
    """A time in ISO 8601, on this machine's clock unless it has an offset; or from now, as in +2h."""
    text = typed.strip()
    if ahead := re.fullmatch(r"\+(\d{1,5})([smhdw])", text):
        return _from_now(int(ahead[1]), ahead[2])
    if re.fullmatch(r"\d{4}-?\d\d-?\d\d", text):
        raise click.BadParameter(f'Give the time of day too, as in "{text} 23:59".')
    try:
        time = datetime.fromisoformat(text.upper())
        return time.astimezone() if time.tzinfo else _on_this_clock(time)
    except (ValueError, OverflowError, OSError):
        forms = '"2031-05-30 17:00", 2031-05-30T17:00+02:00, +90m or +7d'
        raise click.BadParameter(f"Write a time as {forms}.") from None


def _from_now(number: int, unit: str) -> datetime:
    """Days and weeks keep the time of day, even where the clocks change meanwhile."""
    if unit in _SECONDS_IN:
        return datetime.now(UTC) + timedelta(seconds=number * _SECONDS_IN[unit])
    return _instant(datetime.now() + timedelta(days=number * _DAYS_IN[unit]))


def _on_this_clock(time: datetime) -> datetime:
    first, second = _instant(time), _instant(time.replace(fold=1))
    if first > second:
        raise click.BadParameter(
            f"There is no {time:%H:%M} on {time:%Y-%m-%d} here: the clocks skip it for daylight saving. "
            f'Give another time, such as "{first:%Y-%m-%d %H:%M}".'
        )
    if first < second:
        terminal.note(
            f"{time:%H:%M} comes twice on {time:%Y-%m-%d}, as daylight saving ends. The first is taken. "
            f"For the second, write {second.isoformat(timespec='minutes')}."
        )
    return first


def _instant(local: datetime) -> datetime:
    # Not `local.astimezone()`, whose answer for a skipped time differs between releases of Python.
    return datetime.fromtimestamp(local.timestamp(), UTC).astimezone()
