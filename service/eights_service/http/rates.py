"""The limit on requests a minute: by player when there is a token, and otherwise by address."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from redis import RedisError

from eights_service.config.limits import setting_name
from eights_service.model.errors import TooManyRequests
from eights_service.model.users import User
from eights_service.operations.access import EXCEED_PLAYER_LIMITS, may
from eights_service.operations.context import Context

_MINUTE = 60
_SHARES_PER_LIMIT = 50
_REDIS_REST_SECONDS = 5.0


@dataclass(slots=True)
class _Count:
    everywhere: int = 0
    unshared: int = 0


class RateLimiter:
    """Counts in this process, and pools its count with other processes through Redis at every 2% of a limit.

    So few requests cost a call to Redis, and while Redis is away each process holds the limit by itself.
    Flask-Limiter and `limits` count either in one process or with a call to Redis for every request, which
    would add to each answer's time and make it wait for a Redis that has gone silent.
    """

    def __init__(self, ctx: Context, clock: Callable[[], float] = time.time) -> None:
        self._ctx = ctx
        self._clock = clock
        self._lock = threading.Lock()
        self._minute = 0
        self._counts: dict[str, _Count] = {}
        self._share_again_at = 0.0

    def admit(self, user: User | None, address: str | None) -> None:
        """Count a request, and raise TooManyRequests if it is one too many."""
        if user is None:
            caller, limit_name = f"address:{address}", "max_address_requests_per_minute"
        elif may(user, EXCEED_PLAYER_LIMITS):
            return
        else:
            caller, limit_name = _caller(user), "max_player_requests_per_minute"
        limit = getattr(self._ctx.settings.limits, limit_name)
        minute, second = divmod(int(self._clock()), _MINUTE)
        if self._count(caller, minute, limit) > limit:
            wait = _MINUTE - second
            raise TooManyRequests(
                f"More than {limit:,} requests a minute ({setting_name(limit_name)}). Wait {wait} s.",
                retry_after=wait,
            )

    def refund(self, user: User) -> None:
        """Take back a request that has just been counted."""
        with self._lock:
            if count := self._counts.get(_caller(user)):
                count.everywhere -= 1
                count.unshared -= 1

    def _count(self, caller: str, minute: int, limit: int) -> int:
        with self._lock:
            if minute > self._minute:
                self._minute, self._counts = minute, {}
            count = self._counts.setdefault(caller, _Count())
            count.everywhere += 1
            count.unshared += 1
            place, unshared = count.everywhere, count.unshared
            if place > limit or unshared * _SHARES_PER_LIMIT < limit:
                return place
            count.unshared = 0
        pooled = self._share(f"eights:rate:{minute}:{caller}", unshared)
        with self._lock:
            count.everywhere = max(count.everywhere, pooled + count.unshared)
        return max(place, pooled)

    def _share(self, key: str, requests: int) -> int:
        if self._clock() < self._share_again_at:
            return 0
        try:
            commands = self._ctx.redis.pipeline()
            commands.incrby(key, requests)
            commands.expire(key, 2 * _MINUTE)
            pooled, _ = commands.execute()
        except RedisError:
            self._share_again_at = self._clock() + _REDIS_REST_SECONDS
            return 0
        return int(pooled)


def _caller(user: User) -> str:
    return f"user:{user.id}"
