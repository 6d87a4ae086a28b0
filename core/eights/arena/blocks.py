"""Plays several tables at once. A bot that sits at many of them has one player, and fuller batches."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from itertools import combinations
from operator import attrgetter

from eights.arena.live_games import Deals
from eights.arena.players import Bot, Crowded, Sitting, Strikes, never_abandon
from eights.arena.records import Clock, PlayedGame, Thinking
from eights.arena.stepping import Lanes, Side, Stepper
from eights.engine.deals import Cards, Dealing
from eights.engine.rules import Rules
from eights.engine.tables import tables_for

LANES = 64
"""The games that an upload's memory must be enough for."""


@dataclass(frozen=True, slots=True)
class Table:
    """Some deals of one match. `bots` has the place in the block of each of the dealing's labels."""

    bots: Sequence[int]
    dealing: Dealing
    deals: range
    attempt: int = 0

    @property
    def cards(self) -> Cards:
        return Cards(self.dealing.identity, self.deals)


class Block:
    """Tables of one size, and the bots that sit at them. Each bot's time is added to its `thinking`.

    No two tables have the same cards, and rotations that do have their own players, so no bot meets a deal
    twice with its memory intact. A bot's strikes are counted over all of its tables.
    """

    def __init__(
        self,
        bots: Sequence[Bot],
        tables: Sequence[Table],
        rules: Rules,
        clock: Clock,
        *,
        checkpoint: Callable[[], None] = never_abandon,
        thinking: Sequence[Thinking] = (),
    ) -> None:
        [self._seats] = {len(table.bots) for table in tables}
        rules.check_table(self._seats)
        if any(one.cards.overlap(other.cards) for one, other in combinations(tables, 2)):
            raise ValueError("two tables of a block have the same cards")
        self._bots = bots
        self._tables = tables
        self._rules = rules
        self._checkpoint = checkpoint
        self._sittings = [
            Sitting(rules, self._seats, clock, Strikes(), checkpoint, each)
            for each in thinking or [Thinking() for _ in bots]
        ]
        self._dropped: set[int] = set()
        self._in_play: dict[int, Lanes] = {}

    def play(
        self, usual: int = LANES, at_first: int = 0, rotations: range | None = None
    ) -> dict[int, list[PlayedGame]]:
        """The games of each table that was not dropped, by the table's place and in order of number.

        A bot can be counted on to have room for the `usual` number of games at a time. Given `at_first`, all
        tables are played together, with that many games of each. Once a bot has run out of memory so, the
        games go on from where they are, a table at a time, and nothing is forfeited or played twice for it.
        """
        dealt = [
            Deals(tables_for(self._rules), table.dealing, list(table.deals), _attempt_of(table))
            for table in self._tables
        ]
        games: list[list[PlayedGame]] = [[] for _ in self._tables]
        together = at_first > 0
        for run in self._runs(rotations or range(self._seats)):
            self._in_play = {
                place: Lanes(list(table.bots), dealt[place].games(run))
                for place, table in enumerate(self._tables)
            }
            self.drop(self._dropped.copy())
            together = together and self._play_together(at_first, usual)
            for place, lanes in self._in_play.items():
                self._step([lanes], usual, usual)
                games[place] += lanes.played
        return {
            place: sorted(played, key=attrgetter("deal", "rotation"))
            for place, played in enumerate(games)
            if place not in self._dropped
        }

    def drop(self, places: Iterable[int]) -> None:
        """Plays no more at these tables. Any thread may call it."""
        for place in places:
            self._dropped.add(place)
            if lanes := self._in_play.get(place):
                lanes.is_wanted = False

    def _runs(self, rotations: range) -> list[list[int]]:
        """The rotations that have the same players. A run ends in thin batches, so the fewer the better."""
        if any(table.dealing.duplicate for table in self._tables):
            return [[rotation] for rotation in rotations]
        return [list(rotations)]

    def _play_together(self, width: int, usual: int) -> bool:
        """False if some bot had no room for that."""
        try:
            self._step(list(self._in_play.values()), width, usual)
        except Crowded:
            for lanes in self._in_play.values():
                lanes.clear()
            return False
        return True

    def _step(self, tables: list[Lanes], width: int, usual: int) -> None:
        tables = [lanes for lanes in tables if not lanes.is_over()]
        seated = [place for lanes in tables for place in lanes.sides]
        with ExitStack() as players:
            sides = {}
            for place in sorted(set(seated)):
                bot = self._bots[place]
                sitting = replace(self._sittings[place], is_crowded=seated.count(place) * width > usual)
                sides[place] = Side(
                    players.enter_context(closing(bot.sit(sitting))),
                    sitting.strikes,
                    getattr(bot, "reflex", None),
                    is_house=getattr(bot, "is_house", False),
                )
            Stepper(sides, tables, width, self._checkpoint).play()


def _attempt_of(table: Table) -> int:
    return 0 if table.dealing.duplicate else table.attempt
