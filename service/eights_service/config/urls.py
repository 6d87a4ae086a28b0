"""Readers for the settings that are URLs. A refusal quotes nothing, as a URL may hold a password."""

import re
from collections.abc import Callable
from urllib.parse import urlsplit

import psycopg
from psycopg.conninfo import conninfo_to_dict
from redis import ConnectionPool, RedisError

from eights_service.config.variables import Reader, parsed_by

_PUBLIC_URL = re.compile(r"https?://([\w.-]+|\[[0-9a-f:.]+\])(:\d+)?(/(?!\.+(/|$))[\w.~-]+)*", re.A | re.I)


def service_url(check: Callable[[str], object], *schemes: str) -> Reader:
    """A URL with one of `schemes`, which `check` may refuse by raising ValueError."""

    def parse(text: str) -> str:
        if text.partition("://")[0] not in schemes:
            raise ValueError("another scheme")
        check(text)
        return text

    return parsed_by(parse, f"be a {schemes[0]}:// URL, with any punctuation in its password percent-encoded")


def _check_postgres_url(text: str) -> None:
    try:
        conninfo_to_dict(text)
    except psycopg.ProgrammingError as error:
        raise ValueError from error


def _check_redis_url(text: str) -> None:
    try:
        ConnectionPool.from_url(text).make_connection()  # It does not connect yet.
    except (TypeError, RedisError) as error:
        raise ValueError from error


def _check_smtp_url(text: str) -> None:
    parts = urlsplit(text)
    if not parts.hostname or parts.port == 0 or parts.path.strip("/") or parts.query or parts.fragment:
        raise ValueError("more or less than a login, a host and a port")


def _public_url(text: str) -> str:
    parts = urlsplit(text.rstrip("/"))
    if not _PUBLIC_URL.fullmatch(text.rstrip("/")) or parts.port == 0:
        raise ValueError("not a plain address")
    return f"{parts.scheme}://{parts.netloc.lower()}{parts.path}"


def _origins(text: str) -> tuple[str, ...]:
    return tuple(part if part == "*" else _origin(part) for part in text.replace(",", " ").split())


def _origin(text: str) -> str:
    """As a browser writes it."""
    scheme, host, path, *_ = urlsplit(_public_url(text))
    if path:
        raise ValueError("an origin has no path")
    return f"{scheme}://{host.removesuffix(':443' if scheme == 'https' else ':80')}"


POSTGRES_URL = service_url(_check_postgres_url, "postgresql", "postgres")
REDIS_URL = service_url(_check_redis_url, "redis", "rediss", "unix")
SMTP_URL = service_url(_check_smtp_url, "smtp", "smtps")
ORIGINS = parsed_by(
    _origins, "list origins such as https://example.org, with no path and commas between, or be *"
)
PUBLIC_URL = parsed_by(
    _public_url,
    "be an address such as https://example.org or https://example.org/eights, "
    "in ASCII and with no password or query",
)
