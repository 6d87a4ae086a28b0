"""A piece's deals, and how many go side by side. Pure arithmetic, which never decides how a game ends."""

from collections import Counter
from collections.abc import Sequence

from eights.arena.blocks import LANES
from eights.arena.records import Clock
from eights_service.store.pieces import Pace, Seated

PIECE_SECONDS = 2.0
MOST_GAMES = 2000
"""A piece's games are held in memory until its commit."""
LIGHT_SECONDS = 0.002
"""A bot that takes less over a game costs more in calls than in thinking, and builds little in a game."""
SHORT_DEALS = 256
"""The most that a match may have left, to be played in a block."""

_SHORTEST_SECONDS = 0.25
_PLAY_PER_SETUP = 3
_FULL_BATCH_SECONDS = 60.0
_FIRST_HTTP_DEALS = 8
_WORTH_STORING = 1.5
_MOST_LANES = 512
"""For one bot, at all of its tables. More would lose in a processor's cache what they gain in batches."""
_BLOCK_SECONDS = 1.5
_STRETCH = 1.3


def deals_for(table: Sequence[Seated], clock: Clock, *, games_left: int, slots: int) -> int:
    """The size of the table's next piece, when its tournament has `games_left` and `slots` share them."""
    seats = len(table)
    paces = [entrant.pace for entrant in table if entrant.pace]
    batch = min((entrant.batch_size for entrant in table if entrant.batch_size), default=0)
    if len(paces) < seats:
        # Small, to measure them by; but an endpoint is slow by the request, so give it a few turns in each.
        return max(1, min(batch, int(_FIRST_HTTP_DEALS * min(1, Clock().move_time_ms / clock.move_time_ms))))

    deal_seconds = seats * sum(pace.seconds_per_game for pace in paces)
    if batch:
        seconds = max(PIECE_SECONDS, min(batch * deal_seconds, _FULL_BATCH_SECONDS))
    else:
        seconds = _shrunk(PIECE_SECONDS, paces, games_left, slots)
    seconds = max(seconds, _PLAY_PER_SETUP * sum(pace.setup_seconds for pace in paces))
    return max(1, min(round(seconds / deal_seconds), MOST_GAMES // seats))


def next_piece(uncut: range, deals: int, seats: int) -> range:
    """So many of a match's uncut deals, or all if the rest would be too few to be worth a piece."""
    return uncut if len(uncut) <= min(deals * _STRETCH, MOST_GAMES // seats) else uncut[:deals]


def seconds_for_block(table: Sequence[Seated], *, games_left: int, slots: int) -> float:
    """How long a block may take that begins with this table."""
    return _shrunk(_BLOCK_SECONDS, [entrant.pace for entrant in table if entrant.pace], games_left, slots)


def _shrunk(seconds: float, paces: Sequence[Pace], games_left: int, slots: int) -> float:
    """Work comes in smaller parts towards the end of a tournament, so that its slots all finish together."""
    share = sum(pace.seconds_per_game for pace in paces) * games_left / (2 * slots) if slots > 1 else seconds
    return max(min(seconds, share), _SHORTEST_SECONDS)


def lanes_for(tables: Sequence[Sequence[Seated]], deals: int) -> tuple[int, int]:
    """How many games of a table go side by side: as a rule, and at first, for as long as they fit in memory.

    `deals` are those of the longest of the tables that are played together.
    """
    entrants = [entrant for table in tables for entrant in table]
    usual = max([LANES, *(entrant.batch_size for entrant in entrants if entrant.batch_size)])
    if not all(map(is_light, entrants)):
        return usual, usual
    most_tables = max(Counter(entrant.entrant_id for entrant in entrants).values())
    return usual, max(1, min(deals, _MOST_LANES // most_tables))


def is_light(entrant: Seated) -> bool:
    return (
        not entrant.batch_size and entrant.pace is not None and entrant.pace.seconds_per_game < LIGHT_SECONDS
    )


def is_slow(entrant: Seated, seats: int) -> bool:
    """Whether a single deal takes it longer than a whole piece should."""
    pace = entrant.pace
    return pace is not None and pace.setup_seconds + pace.seconds_per_game * seats > PIECE_SECONDS


def is_news(old: Pace | None, new: Pace) -> bool:
    """Whether a measurement differs enough from the stored one to be worth a write."""
    return (
        old is None
        or not 1 / _WORTH_STORING < new.seconds_per_game / old.seconds_per_game < _WORTH_STORING
        or abs(new.setup_seconds - old.setup_seconds) > _SHORTEST_SECONDS / _PLAY_PER_SETUP
    )
