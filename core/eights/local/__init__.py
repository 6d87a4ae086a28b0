"""Tournaments on this machine, between functions, files and house bots. docs/python-api.md is the guide."""

from eights.bots.calling import house_bot
from eights.local._play import play

__all__ = ["house_bot", "play"]
