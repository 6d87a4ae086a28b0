"""A dry run: what a tournament would ask of each bot, and about how long it would take."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median

from eights.engine.rules import Rules
from eights.formats import Format, Size
from eights.kinds import HOUSE, KINDS, UPLOADED
from eights_service.model.users import User
from eights_service.operations.access import require_user
from eights_service.operations.context import Context
from eights_service.operations.tournaments.allowances import considering
from eights_service.operations.tournaments.entering import NewEntrant
from eights_service.operations.tournaments.sampling import Sample, sample
from eights_service.operations.tournaments.scheduling import draft
from eights_service.operations.tournaments.space import check_space
from eights_service.operations.tournaments.terms import Proposal
from eights_service.store import paces, workers
from eights_service.store.paces import PastPace
from eights_service.store.workers import Capacity

_OTHER_BOTS = 100
# Each different way to play that a pace was measured under costs a sample of games to convert from.
_MOST_SAMPLES = 6


@dataclass(frozen=True, slots=True)
class Workload:
    bot: str
    version: int | None
    games: int
    calls: int
    seconds: float
    measured: bool


@dataclass(frozen=True, slots=True)
class Forecast:
    matches: int
    games: int
    calls_per_entrant: int
    seconds: float
    unmeasured: int
    bots: list[Workload]


@dataclass(frozen=True, slots=True)
class _Speed:
    """A pace that holds under any rules."""

    seconds_per_call: float
    setup_seconds: float = 0.0


def forecast(ctx: Context, user: User | None, proposal: Proposal, expected_entrants: int = 0) -> Forecast:
    """Refuses what scheduling would refuse, and stores nothing. Entrants yet to join are taken as uploads."""
    organiser = require_user(user)
    with considering(ctx, organiser, proposal):
        return _forecast(ctx, organiser, proposal, expected_entrants)


def _forecast(ctx: Context, organiser: User, proposal: Proposal, expected_entrants: int) -> Forecast:
    limits = ctx.settings.limits
    with ctx.db.connection() as conn:
        new = draft(conn, limits, organiser, proposal, expected_entrants)
        if not new.terms.group:
            check_space(conn, limits, organiser.id, new.headcount.size.matches)
        bot_ids = [newcomer.found.bot_id for newcomer in new.newcomers]
        known = paces.latest_paces(conn, bot_ids, others=_OTHER_BOTS)
        capacity = workers.capacity(conn)
    size = new.headcount.size
    estimator = _Estimator(new.terms.format, size, sample(new.terms.game_rules, new.terms.table_size), known)
    workloads = [estimator.workload(newcomer) for newcomer in new.newcomers]
    to_join = new.headcount.entrants + new.headcount.baselines - len(workloads)
    busy = sum(each.seconds for each in workloads) + to_join * estimator.newcomer_seconds()
    return Forecast(
        matches=size.matches,
        games=size.games,
        calls_per_entrant=estimator.calls(baseline=False),
        seconds=round(_wall_seconds(busy, new.newcomers, workloads, capacity), 2),
        unmeasured=to_join + sum(not each.measured for each in workloads),
        bots=[replace(each, seconds=round(each.seconds, 2)) for each in workloads],
    )


class _Estimator:
    def __init__(self, format: Format, size: Size, game: Sample, known: Sequence[PastPace]) -> None:
        self._format = format
        self._size = size
        self._game = game
        self._by_bot: dict[tuple[int, str], _Speed] = {}
        self._by_kind: defaultdict[str, list[_Speed]] = defaultdict(list)
        sampled: set[tuple[Rules, int]] = set()
        for pace in known:
            way = (Rules.from_json(pace.rules_json), pace.table_size)
            if way in sampled or len(sampled) < _MOST_SAMPLES:
                sampled.add(way)
                speed = _Speed(pace.seconds_per_game / max(sample(*way).calls, 1), pace.setup_seconds)
                self._by_bot[pace.bot_id, pace.kind] = speed
                self._by_kind[pace.kind].append(speed)

    def calls(self, *, baseline: bool) -> int:
        return round(self._games(baseline=baseline) * self._game.calls)

    def workload(self, newcomer: NewEntrant) -> Workload:
        found, baseline = newcomer.found, newcomer.baseline
        own = self._by_bot.get((found.bot_id, found.kind))
        stated = _Speed(found.move_time_ms / 1000) if found.move_time_ms else None
        seconds = self._seconds(own or stated or self._typical(found.kind), baseline=baseline)
        games, calls = self._games(baseline=baseline), self.calls(baseline=baseline)
        return Workload(found.bot, found.version, games, calls, seconds, measured=own is not None)

    def newcomer_seconds(self) -> float:
        return self._seconds(self._typical(UPLOADED.name), baseline=False)

    def _games(self, *, baseline: bool) -> int:
        return self._size.baseline_games if baseline else self._size.entrant_games

    def _typical(self, kind: str) -> _Speed:
        """The median of its kind on this server; failing that, the engine's own time."""
        # House bots are too unlike each other for one to say anything of another.
        if kind == HOUSE.name or not (peers := self._by_kind[kind]):
            return _Speed(self._game.engine_seconds / max(self._game.calls, 1))
        return _Speed(
            median(each.seconds_per_call for each in peers), median(each.setup_seconds for each in peers)
        )

    def _seconds(self, speed: _Speed, *, baseline: bool) -> float:
        games = self._games(baseline=baseline)
        matches = games / self._format.match_games
        return games * max(self._game.calls, 1) * speed.seconds_per_call + matches * speed.setup_seconds


def _wall_seconds(
    busy: float, newcomers: Sequence[NewEntrant], workloads: Sequence[Workload], capacity: Capacity
) -> float:
    """Whichever runs out last: the cores, the slots that wait for endpoints, or one endpoint."""
    endpoints = [
        (workload.seconds, concurrency)
        for newcomer, workload in zip(newcomers, workloads, strict=True)
        if (concurrency := newcomer.found.max_concurrency) and KINDS[newcomer.found.kind].is_remote
    ]
    waiting = sum(seconds for seconds, _ in endpoints)
    return max(
        (busy - waiting) / max(capacity.slots, 1),
        waiting / max(capacity.http_slots, 1),
        *(seconds / concurrency for seconds, concurrency in endpoints),
    )
