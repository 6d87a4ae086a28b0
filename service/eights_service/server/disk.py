"""Keeps the embedded Postgres readable on a disk that fills up.

A Postgres that cannot write its log stops, and needs room to start again. So it is made read-only while a
little room is left, and a file in the data folder holds some back in case another program takes the rest.
"""

import logging
import os
import shutil
import time

import psycopg

from eights_service.server.home import Home
from eights_service.store import health
from eights_service.store.database import connect

MEGABYTE = 2**20
# Postgres's log grows in files of 16 MB.
RESERVE_BYTES = 20 * MEGABYTE
STOP_WRITING_BYTES = 32 * MEGABYTE
WRITE_AGAIN_BYTES = 40 * MEGABYTE

log = logging.getLogger(__name__)


class DiskGuard:
    """For the holder of a data folder whose Postgres is running, and has been let write."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._read_only = False

    def check(self) -> None:
        """Call it often. It costs two system calls unless there is something to do."""
        reserved = self._home.reserve.exists()
        room = shutil.disk_usage(self._home.postgres_data).free - (0 if reserved else RESERVE_BYTES)
        read_only = room < (WRITE_AGAIN_BYTES if self._read_only else STOP_WRITING_BYTES)
        if not read_only and not reserved:
            self._reserve()
        if read_only != self._read_only:
            self._switch(read_only)

    def _reserve(self) -> None:
        try:
            # Random, since a file system that compresses would keep no room for zeros.
            self._home.reserve.write_bytes(os.urandom(RESERVE_BYTES))
        except OSError:
            self._home.reserve.unlink(missing_ok=True)

    def _switch(self, read_only: bool) -> None:
        try:
            with connect(self._home.database_url) as conn:
                health.set_read_only(conn, read_only)
        except psycopg.Error:
            self._home.release_reserve_if_short()
            return
        self._read_only = read_only
        if read_only:
            log.error("the disk is nearly full: nothing is stored until there is room")
        else:
            log.warning("the disk has room again")


def allow_writes(home: Home) -> None:
    """Undo what the guard of an earlier run may have left."""
    with connect(home.database_url) as conn:
        if health.is_read_only(conn):
            health.set_read_only(conn, False)
            # Postgres takes the change up a moment later.
            while health.is_read_only(conn):
                time.sleep(0.01)
