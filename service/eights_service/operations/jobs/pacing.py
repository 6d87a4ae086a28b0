"""A piece's deals, and how many go side by side. Pure arithmetic, which never decides how a game ends."""

from collections.abc import Sequence

from eights.arena.records import Clock
from eights_service.store.pieces import Pace, Seated

PIECE_SECONDS = 2.0
MOST_GAMES = 2000
"""A piece's games are held in memory until its commit."""

_SHORTEST_SECONDS = 0.25
_PLAY_PER_SETUP = 3
_FULL_BATCH_SECONDS = 60.0
_FIRST_HTTP_DEALS = 8
_WORTH_STORING = 1.5
_LANES = 64
"""The games that an upload's memory must be enough for."""
_MOST_LANES = 256
_LIGHT_SECONDS = 0.002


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
        # Pieces shrink towards the end of a tournament, so that its slots all finish together.
        share = deal_seconds * games_left / seats / (2 * slots) if slots > 1 else PIECE_SECONDS
        seconds = max(min(PIECE_SECONDS, share), _SHORTEST_SECONDS)
    seconds = max(seconds, _PLAY_PER_SETUP * sum(pace.setup_seconds for pace in paces))
    return max(1, min(round(seconds / deal_seconds), MOST_GAMES // seats))


def lanes_for(table: Sequence[Seated], deals: int) -> tuple[int, int]:
    """How many games go side by side: as a rule, and at most, if they turn out to fit in memory.

    More only pays where a call costs more than the thinking does, and such a bot builds little in a game.
    """
    batches = [entrant.batch_size for entrant in table if entrant.batch_size]
    usual = max([_LANES, *batches])
    is_light = all(entrant.pace and entrant.pace.seconds_per_game < _LIGHT_SECONDS for entrant in table)
    if batches or not is_light:
        return usual, usual
    return usual, max(usual, min(deals, _MOST_LANES))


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
