"""A real Postgres and Redis for tests: the embedded ones, in a temporary data folder."""

import itertools
from contextlib import ExitStack, contextmanager
from functools import cached_property

from eights_service.server.embedded import Postgres, Redis
from eights_service.server.home import Home
from eights_service.store.database import connect
from eights_service.store.migrate import migrate

# No test cuts the machine's power, and a killed process loses nothing without fsync.
_QUICK = {"fsync": "off", "shared_buffers": "64MB"}


class Stores:
    """`.postgres` and `.redis` are parts, each with url, pid, stop(), kill() and start()."""

    def __init__(self, postgres, redis):
        self.postgres, self.redis = postgres, redis
        self._numbers = itertools.count(1)

    def empty_database(self):
        """The URL of a new database with no tables."""
        return self._copy("template0")

    def migrated_database(self):
        """The URL of a new database with today's schema and no rows."""
        return self._copy(self._template)

    def drop(self, url):
        with connect(self.postgres.url) as conn:
            conn.execute(f"DROP DATABASE {_name(url)} WITH (FORCE)")

    @cached_property
    def _template(self):
        url = self.empty_database()
        migrate(url)
        return _name(url)

    def _copy(self, template):
        name = f"test_{next(self._numbers)}"
        with connect(self.postgres.url) as conn:
            conn.execute(f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY file_copy")
        return f"{self.postgres.url.rpartition('/')[0]}/{name}"


@contextmanager
def running_stores(folder):
    home = Home(folder)
    with home.hold(), ExitStack() as running:
        parts = Postgres(home, _QUICK), Redis(home)
        for part in parts:
            running.callback(part.stop)
            part.start()
        yield Stores(*parts)


def _name(url):
    return url.rpartition("/")[2]
