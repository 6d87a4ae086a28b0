"""Reads a time as people type it."""

import re
from datetime import UTC, datetime, timedelta

import click

_SECONDS_IN = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}


def read_time(typed: str) -> datetime:
    """A time in ISO 8601, on this machine's clock unless it has an offset; or from now, as in +2h."""
    text = typed.strip()
    if ahead := re.fullmatch(r"\+(\d{1,5})([smhdw])", text):
        return datetime.now(UTC) + timedelta(seconds=int(ahead[1]) * _SECONDS_IN[ahead[2]])
    if re.fullmatch(r"\d{4}-?\d\d-?\d\d", text):
        raise click.BadParameter(f'Give the time of day too, as in "{text} 23:59".')
    try:
        return datetime.fromisoformat(text.upper()).astimezone()
    except (ValueError, OverflowError):
        forms = '"2031-05-30 17:00", 2031-05-30T17:00+02:00, +90m or +7d'
        raise click.BadParameter(f"Write a time as {forms}.") from None
