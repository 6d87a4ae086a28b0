"""Private: the ways to compete, a pure module each, for the service, the command and the verifier."""

from typing import Final

from eights.formats.base import Format, Lineup, Results, Size, Table
from eights.formats.duel import Duel
from eights.formats.gauntlet import Gauntlet
from eights.formats.knockout import Knockout
from eights.formats.round_robin import RoundRobin

__all__ = ["FORMATS", "Format", "Lineup", "Results", "Size", "Table"]

FORMATS: Final[dict[str, type[Format]]] = {
    format.name: format for format in (RoundRobin, Gauntlet, Duel, Knockout)
}
