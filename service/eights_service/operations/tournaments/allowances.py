"""Keeps the work of checking a proposal from slowing other users' requests.

New rules are tried out by playing games, in the process that serves the API.
"""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from weakref import WeakKeyDictionary

from eights_service.model.errors import Invalid, TooManyRequests
from eights_service.model.users import User
from eights_service.operations.access import EXCEED_PLAYER_LIMITS, MANAGE_TOURNAMENT, may
from eights_service.operations.context import Context
from eights_service.operations.tournaments.terms import Proposal, apply_changes, resolve_settings
from eights_service.operations.tournaments.viewing import get_permitted
from eights_service.store import tournaments

BURST_SECONDS = 3.0
SHARE_OF_A_CORE = 0.1


class _Allowance:
    """One user's CPU seconds in this process."""

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._seconds = BURST_SECONDS
        self._filled_at = time.monotonic()

    @contextmanager
    def spending(self, *, limited: bool) -> Iterator[None]:
        with self._turn:
            now = time.monotonic()
            self._seconds = min(BURST_SECONDS, self._seconds + (now - self._filled_at) * SHARE_OF_A_CORE)
            self._filled_at = now
            if limited and self._seconds <= 0:
                wait = math.ceil(-self._seconds / SHARE_OF_A_CORE) + 1
                raise TooManyRequests(
                    "Your dry runs and new tournaments have used up your share of the server's time. "
                    f"Try again in {wait} s.",
                    retry_after=wait,
                )
            began = time.thread_time()
            try:
                yield
            finally:
                self._seconds -= time.thread_time() - began


_ALLOWANCES: WeakKeyDictionary[Context, dict[int, _Allowance]] = WeakKeyDictionary()


@contextmanager
def considering(
    ctx: Context, user: User, proposal: Proposal, tournament_id: str | None = None
) -> Iterator[None]:
    """For all the work on a proposal, for a new tournament or for this one. Enter it with no connection.

    A user has one such request under way at a time, and a player pays for its CPU time. The sample games are
    played here, and remembered, so that the block need not hold a connection while it plays them.
    """
    allowance = _ALLOWANCES.setdefault(ctx, {}).setdefault(user.id, _Allowance())
    with allowance.spending(limited=not may(user, EXCEED_PLAYER_LIMITS)):
        if tournament_id:
            get_permitted(ctx, user, MANAGE_TOURNAMENT, tournament_id)
        with ctx.db.connection() as conn:
            now = tournaments.now(conn)
            earlier = tournaments.request_of(conn, tournament_id) if tournament_id else {}
        # The block refuses it, if it has not done so for a better reason first.
        with suppress(Invalid):
            resolve_settings(apply_changes(earlier, proposal, now), now)
        yield
