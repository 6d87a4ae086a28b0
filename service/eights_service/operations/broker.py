"""Celery's connection to Redis, made to agree with the Redis client's in every respect."""

import os
from typing import Any
from urllib.parse import quote

from redis.connection import parse_url


def celery_app(redis_url: str, timeout_seconds: float, **transport_options: object) -> Any:
    """A Celery app for this Redis, none of whose calls to it waits longer than `timeout_seconds`."""
    from celery import Celery

    # Celery lets these overrule what it is told. They are meant for some other program.
    for name in [name for name in os.environ if name.startswith("CELERY_")]:
        os.environ.pop(name, None)
    # Celery reads a URL in its own way, so it gets a plain one, built from what the client has read.
    parts = parse_url(redis_url)  # type: ignore[no-untyped-call]
    app = Celery("eights", broker=_broker_url(parts), set_as_current=False)
    if redis_url.startswith("rediss:"):
        chosen = {name: value for name, value in parts.items() if name.startswith("ssl_")}
        app.conf.broker_use_ssl = {"ssl_cert_reqs": "required", **chosen}
    app.conf.broker_transport_options = {
        "socket_timeout": timeout_seconds,
        "socket_connect_timeout": timeout_seconds,
        **transport_options,
    }
    return app


def _broker_url(parts: dict[str, Any]) -> str:
    username, password = (quote(parts.get(name, ""), safe="") for name in ("username", "password"))
    login = f"{username}:{password}@" if username or password else ""
    database = parts.get("db", 0)
    if "path" in parts:
        return f"redis+socket://{login}{quote(parts['path'])}?virtual_host={database}"
    host = parts.get("host", "localhost")
    return f"redis://{login}{f'[{host}]' if ':' in host else host}:{parts.get('port', 6379)}/{database}"
