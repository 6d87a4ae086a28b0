"""What every format answers, and the answers that most of them share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import TYPE_CHECKING, Any, ClassVar, Self

from eights.engine.deals import Dealing, label
from eights.formats.settings import read_settings, setting, settings_of
from eights.ranking.duel import DuelTest
from eights.ranking.names import EntrantName
from eights.ranking.tallies import MatchTally

if TYPE_CHECKING:  # These need numpy, which a command that only reads the settings should not wait for.
    from eights.ranking.scoreboard import Scoreboard
    from eights.ranking.standings import Standings

MAX_GAMES = 1_000_000_000

Table = tuple[EntrantName, ...]
"""Who sits in one match."""

Results = Mapping[Table, MatchTally]
"""The matches that have been played to their end."""


@dataclass(frozen=True, slots=True)
class Lineup:
    """Everyone who was pinned. The disqualified keep their places, so that a ruling moves nobody else."""

    entrants: Sequence[EntrantName]
    baselines: Sequence[EntrantName] = ()
    disqualified: frozenset[EntrantName] = frozenset()


@dataclass(frozen=True, slots=True)
class Size:
    """How big a tournament is, worked out without listing its tables."""

    matches: int
    games: int
    entrant_games: int
    """How many games an entrant plays, on average."""
    baseline_games: int = 0
    needs_search: bool = False
    """Whether listing the tables can take seconds, until `prepare` has been called."""


def match_length(default: int) -> Any:
    """The setting `games_per_match`, for a format to declare with its own default."""
    return setting(
        "Games in a match", "Rounded up to a multiple of the seats.", default, least=1, most=MAX_GAMES
    )


@dataclass(frozen=True, kw_only=True)
class Format(ABC):
    """A way to compete. Its fields are its settings."""

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    """What it is and what it is for, to help an organiser choose."""
    seats: ClassVar[int | None] = None
    """Set if it allows only one `table_size`."""
    most_entrants: ClassVar[int | None] = None
    has_baselines: ClassVar[bool] = False
    has_bracket: ClassVar[bool] = False
    takes_late_work: ClassVar[bool] = False
    """Whether an entrant can be added after the start without touching the others' results."""
    in_stages: ClassVar[bool] = False
    """Whether its tables and its ranking depend on single matches. If not, it is given no `Results`."""
    games_setting: ClassVar[str] = "games_per_match"
    """The setting that says how long a match is."""

    table_size: int = setting("Seats at a table", "How many play in each game.", 2, least=2, most=8)

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        """Takes its own settings from among a tournament's."""
        own = {name: each.default for name, each in settings_of(cls).items()} | read_settings(cls, values)
        own[cls.games_setting] += -own[cls.games_setting] % own["table_size"]
        return cls(**own)

    @property
    def match_games(self) -> int:
        """How many games a match is laid out with."""
        return int(getattr(self, self.games_setting))

    @property
    def match_deals(self) -> int:
        return self.match_games // self.table_size

    @property
    def stopping_test(self) -> DuelTest | None:
        """What may end a match before its last deal."""
        return None

    @property
    def is_ladder(self) -> bool:
        return False

    @property
    def hides_results(self) -> bool:
        """Whether only its host sees a result until it is revealed."""
        return False

    @property
    def tables_are_independent(self) -> bool:
        """Whether an entrant can come or go and leave all the others' tables as they are."""
        return not self.in_stages

    @property
    def tables_share_cards(self) -> bool:
        """Whether `dealing` may give two tables the same cards, so that no process may sit at both."""
        return False

    def conflicts(self) -> dict[str, str]:
        """By setting, what is wrong with values that are each sound by themselves."""
        if self.seats not in (None, self.table_size):
            return {"table_size": f"A {self.name} has {_in_words(self.seats)} seats."}
        return {}

    def shortage(self, entrants: int, baselines: int) -> dict[str, str]:
        """By field, what it lacks to fill a table."""
        if entrants >= (seats := self.table_size):
            return {}
        return {"entrants": f"A table of {seats} needs at least {seats} entrants, and has {entrants}."}

    def excess(self, entrants: int) -> dict[str, str]:
        """By field, what it has too many of."""
        if self.most_entrants is None or entrants <= self.most_entrants:
            return {}
        return {"entrants": f"A {self.name} has {_in_words(self.most_entrants)} entrants, not {entrants}."}

    @abstractmethod
    def size(self, entrants: int, baselines: int) -> Size: ...

    def prepare(self, entrants: int) -> None:  # noqa: B027
        """Does any slow thinking for `tables` ahead of time, and keeps the outcome in this process."""

    def seeding(self, entrants: Sequence[EntrantName], seed: str, *, drawn: bool) -> list[EntrantName] | None:
        """The order of its lineup, as entered or `drawn` by lot. None if the order is nothing to it."""
        return None

    @abstractmethod
    def tables(self, lineup: Lineup, results: Results) -> Iterable[Table]:
        """Every match that should count, played or not, as far as the results so far tell."""

    def extra_deals(self, tally: MatchTally) -> int:
        """How many more deals a match needs that has reached its end. Asked only if it goes `in_stages`."""
        return 0

    def is_over(self, *, all_played: bool, entries_closed: bool = True) -> bool:
        """`all_played` is about what `tables` gives now."""
        return all_played and entries_closed

    def dealing(self, seed: str, table: Table, *, duplicate: bool, redeal: int = 0) -> Dealing:
        return Dealing(seed, labels_of(table), duplicate, redeal)

    def rank(self, board: "Scoreboard", lineup: Lineup, results: Results, *, finished: bool) -> "Standings":
        from eights.ranking.standings import compute_standings

        return compute_standings(board, finished=finished, duel=self.stopping_test)

    def revealed(self, lineup: Lineup, results: Results, count: int) -> Results:
        """If it `hides_results`, those that are known once its host has revealed this many."""
        return results

    def break_tie(self, tied: Sequence[EntrantName], seed: str) -> list[EntrantName]:
        """Orders those who share a rank, given as the standings list them, where only some can go on."""
        return by_lot(tied, seed)


def by_lot(names: Iterable[EntrantName], seed: str) -> list[EntrantName]:
    """Ordered by the SHA-256 of "lot SEED name@version", which anyone can check once the seed is revealed."""
    return sorted(names, key=lambda name: sha256(f"lot {seed} {name}".encode()).digest())


def labels_of(table: Table) -> list[str]:
    """A bot that has no versions, as on an author's machine, is dealt to as version 1."""
    return [label(name.bot, name.version or 1) for name in table]


def by_name(names: Iterable[EntrantName]) -> list[EntrantName]:
    """So that the order of entry changes nothing."""
    return sorted(names, key=lambda name: (name.bot, name.version or 0))


def without_disqualified(tables: Iterable[Table], lineup: Lineup) -> Iterable[Table]:
    return filter(lineup.disqualified.isdisjoint, tables) if lineup.disqualified else tables


def _in_words(count: int | None) -> str:
    return "two" if count == 2 else str(count)
