"""Two entrants play one match, until a sequential test decides."""

from collections.abc import Iterable
from dataclasses import dataclass

from eights.formats.base import MAX_GAMES, Format, Lineup, Results, Size, Table, by_name, without_disqualified
from eights.formats.settings import setting
from eights.ranking.duel import DuelTest


@dataclass(frozen=True, kw_only=True)
class Duel(Format):
    name = "duel"
    title = "Duel"
    summary = (
        "Two bots play until it is clear which is better, or that neither is. For testing a new version."
    )
    seats = 2
    most_entrants = 2
    games_setting = "max_games"

    max_games: int = setting("Most games", "Where it gives up undecided.", 20_000, least=1, most=MAX_GAMES)
    margin: float = setting("Margin", "A win rate this close to 0.5 is level.", 0.02, least=0.001, most=0.4)
    alpha: float = setting("Error rate", "The chance of a wrong verdict.", 0.05, least=0.000001, most=0.25)

    @property
    def stopping_test(self) -> DuelTest:
        return DuelTest(self.margin, self.alpha)

    def size(self, entrants: int, baselines: int) -> Size:
        return Size(1, self.max_games, self.max_games) if entrants >= 2 else Size(0, 0, 0)

    def tables(self, lineup: Lineup, results: Results) -> Iterable[Table]:
        return without_disqualified([tuple(by_name(lineup.entrants))], lineup)
