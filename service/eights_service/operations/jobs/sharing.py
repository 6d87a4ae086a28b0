"""Who is served next, and how much of a worker one user may hold. It reads and writes nothing."""

import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from eights_service.store.jobs import Job
from eights_service.store.ladder_matches import Authorship
from eights_service.store.pieces import EndpointLimit
from eights_service.store.queues import Contender

PLACES = 8
"""How many jobs a play slot can have in hand."""

# Of a play slot's places, for long jobs that are one author's doing and one owner's work.
_PLACES_FOR_PIECES = 2
_PLACES_FOR_ADMISSIONS = 1
_AN_ADMIN_GETS = 2

# Of one worker's HTTP slots. What is not open to all stays free for whoever comes next.
_OPEN_TO_ALL = 3 / 4
_MOST_FOR_A_BOT = 1 / 2
_MOST_FOR_A_PLAYER = _OPEN_TO_ALL / 2
_MOST_FOR_AN_AUTHOR = 1 / 4


@dataclass(frozen=True, slots=True)
class Straggler:
    """A long job that a play slot has in the background, and the bot that makes it long."""

    job: Job
    entrant_id: int | None
    author_id: int
    """That bot's owner. For a house bot, the job's."""


@dataclass(frozen=True, slots=True)
class Idler:
    """A bot that sits in one of the worker's jobs, but is mostly waiting there for a slower one."""

    job_id: int
    bot_id: int


@dataclass(frozen=True, slots=True)
class SlotState:
    """What a slot knows, and Postgres doesn't."""

    foreground: Job | None = None
    stragglers: Collection[Straggler] = ()
    idlers: Collection[Idler] = ()
    seconds_by_owner: Mapping[int, float] = field(default_factory=dict)
    """How much of its time each has had lately."""
    seconds_by_bot: Mapping[int, float] = field(default_factory=dict)
    """The same for those at its tables."""


def in_fair_order(contenders: Iterable[Contender], leased: Sequence[Job], slot: SlotState) -> list[Contender]:
    """By owner first, and then among one owner's tournaments and admissions.

    A slot that is busy turns only to an owner who has no slot, and only from one who has several.
    """
    # A long job has left its play slot free for others.
    in_slots = [job for job in leased if job.queue == "http" or not job.is_long]
    by_owner = Counter(job.owner_id for job in in_slots)
    by_contender = Counter((job.owner_id, job.tournament_id) for job in in_slots)
    if slot.foreground:
        can_spare = by_owner[slot.foreground.owner_id] > 1
        contenders = [each for each in contenders if can_spare and not by_owner[each.owner_id]]
    return sorted(
        contenders,
        key=lambda each: (
            by_owner[each.owner_id],
            slot.seconds_by_owner.get(each.owner_id, 0),
            by_contender[each.owner_id, each.tournament_id],
            each.tournament_id is not None,
            each.games_done > 0,
            each.first_version_id,
            random.random(),
        ),
    )


def least_served_match(
    candidates: Mapping[int, Sequence[int]], authorships: Mapping[int, Authorship], slot: SlotState
) -> int | None:
    """The match whose authors have had least of the slot's time lately, and then the oldest.

    So an author who keeps submitting, or whose bot is slow, takes turns with the others.
    """
    by_author: defaultdict[int | None, float] = defaultdict(float)
    for each in authorships.values():
        by_author[each.author_id] += slot.seconds_by_bot.get(each.bot_id, 0)
    served = {
        entrant_id: by_author[each.author_id] if each.author_id else slot.seconds_by_bot.get(each.bot_id, 0)
        for entrant_id, each in authorships.items()
    }
    return min(
        candidates,
        key=lambda match_id: (sum(served.get(each, 0) for each in candidates[match_id]), match_id),
        default=None,
    )


def authors_out_of_places(contender: Contender, stragglers: Collection[Straggler]) -> set[int]:
    """Those whose bots this play slot may not run for the contender's owner now."""
    admissions = contender.tournament_id is None
    held = Counter(
        each.author_id
        for each in stragglers
        if each.job.owner_id == contender.owner_id and (each.job.tournament_id is None) == admissions
    )

    def places(author_id: int) -> int:
        most = _PLACES_FOR_ADMISSIONS if admissions else _PLACES_FOR_PIECES
        if contender.is_privileged and author_id == contender.owner_id:
            return most * _AN_ADMIN_GETS
        return most if len(stragglers) < PLACES / 2 else 1

    return {author_id for author_id, count in held.items() if count >= places(author_id)}


class HttpShares:
    """How one worker's HTTP slots are taken, and who may have another."""

    def __init__(
        self,
        slots: int,
        leased: Sequence[Job],
        mine: Sequence[Job],
        idlers: Collection[Idler],
        limits: Mapping[int, EndpointLimit],
    ) -> None:
        """`mine` are the worker's own among the `leased` jobs, and `limits` are of every bot in those."""
        self._slots = slots
        self._leased = leased
        self._mine = mine
        self._limits = limits
        self._called = [
            (job, {bot for bot in job.endpoint_ids if Idler(job.id, bot) not in idlers}) for job in mine
        ]

    def has_slot_for(self, contender: Contender) -> bool:
        own = [job for job in self._mine if job.owner_id == contender.owner_id]
        has_none = all(job.tournament_id != contender.tournament_id for job in own)
        crowded = len(self._mine) >= self._share(_OPEN_TO_ALL, least=0)
        if contender.is_privileged:
            return has_none or not crowded
        # A player's tournaments don't keep out their own admission, which others may be waiting for.
        if has_none and contender.tournament_id is None:
            return True
        return not own or (not crowded and len(own) < self._share(_MOST_FOR_A_PLAYER))

    def full_bots(self) -> set[int]:
        """Endpoints that may sit in no further job here.

        A job has one request open at a time, so an endpoint's jobs are held to its `max_concurrency`. While
        one worker has them all, its gate keeps that limit, and those in which it idles need not count.
        """
        everywhere = Counter(bot for job in self._leased for bot in set(job.endpoint_ids))
        here = Counter(bot for job in self._mine for bot in set(job.endpoint_ids))
        busy = Counter(bot for _, bots in self._called for bot in bots)
        return {
            bot
            for bot, limit in self._limits.items()
            if busy[bot] >= min(limit.max_concurrency, self._share(_MOST_FOR_A_BOT))
            or here[bot] < everywhere[bot] >= limit.max_concurrency
        }

    def full_authors(self, contender: Contender) -> set[int]:
        """Other users whose endpoints keep enough of the slots that the contender's owner has."""
        held = Counter(
            author_id
            for job, bots in self._called
            if job.owner_id == contender.owner_id
            for author_id in {self._limits[bot].author_id for bot in bots}
        )
        del held[contender.owner_id]
        return {author_id for author_id, count in held.items() if count >= self._share(_MOST_FOR_AN_AUTHOR)}

    def _share(self, part: float, least: int = 1) -> int:
        return max(least, int(self._slots * part))
