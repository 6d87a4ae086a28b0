"""What an operation works with: the settings, the database and the broker."""

import logging
import time
from contextlib import suppress
from functools import cached_property
from typing import Any

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from eights_service.config.settings import Settings
from eights_service.operations.broker import celery_app
from eights_service.store.database import Database

log = logging.getLogger(__name__)

WORK_TASK = "eights.work"
FULL_DISK_KEY = "eights:full-disk"
"""In Redis for a few seconds after any process has met a full disk."""

_FULL_DISK_SECONDS = 5
_REDIS_TIMEOUT_SECONDS = 1.0
_REDIS_REST_SECONDS = 2.0
_SPARE_REDIS_CONNECTIONS = 2000


class Context:
    """Thread-safe. Nothing connects until it is used."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.db = Database(settings.database_url, on_full=self._note_full_disk)
        self._wake_again_at = 0.0

    @cached_property
    def redis(self) -> Redis:
        """A client that fails quickly, with RedisError: nothing in Redis is worth a wait."""
        return Redis.from_url(
            self.settings.redis_url,
            socket_timeout=_REDIS_TIMEOUT_SECONDS,
            socket_connect_timeout=_REDIS_TIMEOUT_SECONDS,
            retry=Retry(NoBackoff(), 1),
            # Each waiting poll holds one.
            max_connections=self.settings.limits.max_waiters + _SPARE_REDIS_CONNECTIONS,
        )

    def wake(self, queue: str) -> None:
        """Tell a worker on `queue` to look for work. Call it after the commit.

        Never raises: the work is in Postgres, where a sweeper finds it if this message is lost.
        """
        if time.monotonic() < self._wake_again_at:
            return
        try:
            self._celery.send_task(WORK_TASK, queue=queue, retry=False, ignore_result=True)
        except Exception as error:
            self._wake_again_at = time.monotonic() + _REDIS_REST_SECONDS
            log.warning("Could not wake the %s queue: %s", queue, type(error).__name__)

    @cached_property
    def _celery(self) -> Any:
        return celery_app(self.settings.redis_url, _REDIS_TIMEOUT_SECONDS, max_retries=0)

    def _note_full_disk(self) -> None:
        with suppress(RedisError):
            self.redis.set(FULL_DISK_KEY, 1, ex=_FULL_DISK_SECONDS)
