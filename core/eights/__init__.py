"""Crazy Eights for bot authors and researchers.

The public Python API is the names here, and those of `eights.client`, `eights.local`, `eights.learning`,
`eights.gymnasium` and `eights.pettingzoo`. All else is private.
"""

from eights._once import once
from eights.engine.cards import Card, Move
from eights.engine.effects import Effect
from eights.engine.events import Event
from eights.engine.replay import RoundReplay
from eights.engine.rules import Rules, RulesError
from eights.engine.view import View
from eights.game import Game, IllegalMoveError

__all__ = [
    "Card",
    "Effect",
    "Event",
    "Game",
    "IllegalMoveError",
    "Move",
    "RoundReplay",
    "Rules",
    "RulesError",
    "View",
    "once",
]
