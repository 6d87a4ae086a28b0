"""Finds a command's Postgres and Redis: those that the settings name, or else the data folder's."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import redis

from eights_service.config.settings import Settings
from eights_service.server import ServerError
from eights_service.server.disk import allow_writes
from eights_service.server.embedded import Postgres
from eights_service.server.home import Home
from eights_service.store.database import connect
from eights_service.store.migrate import pending


def running_stores(settings: Settings) -> Settings:
    """Fill in the URLs for the API or a worker, and check that the database is ready for one."""
    if not (settings.database_url and settings.redis_url):
        home = Home(settings.home)
        if not home.in_use:
            missing = " and ".join(name for name, url in store_variables(settings).items() if not url)
            raise ServerError(f"Set {missing}, or use `eights-server up`, which brings Postgres and Redis.")
        settings = with_embedded_urls(settings, home)
    require_current_schema(settings)
    return settings


@contextmanager
def open_database(settings: Settings, *, existing: bool = False) -> Iterator[Settings]:
    """Give settings whose database answers, running the embedded one for the block if no server is."""
    home = Home(settings.home)
    if settings.database_url:
        yield settings
    elif home.in_use:
        yield with_embedded_urls(settings, home)
    elif existing and not home.has_data:
        raise ServerError(f"No server has kept data in {home.path}. Set EIGHTS_HOME or DATABASE_URL.")
    else:
        with home.hold():
            postgres = Postgres(home).start()
            try:
                allow_writes(home)
                yield with_embedded_urls(settings, home)
            finally:
                postgres.stop()


def with_embedded_urls(settings: Settings, home: Home) -> Settings:
    return replace(
        settings,
        database_url=settings.database_url or home.database_url,
        redis_url=settings.redis_url or home.redis_url,
    )


def store_variables(settings: Settings) -> dict[str, str]:
    """The environment that leads another process to the same Postgres and Redis."""
    return {"DATABASE_URL": settings.database_url, "REDIS_URL": settings.redis_url}


def require_current_schema(settings: Settings) -> None:
    with connect(settings.database_url) as conn:
        if pending(conn):
            raise ServerError("The database is not set up for this release. Run `eights-server migrate`.")


def require_redis(settings: Settings) -> None:
    try:
        with redis.Redis.from_url(settings.redis_url, socket_connect_timeout=5, socket_timeout=5) as client:
            client.ping()
    except (redis.RedisError, ValueError) as error:
        raise ServerError(f"Cannot use Redis (is REDIS_URL right?): {error}") from error
