"""The server's settings, read from the environment and checked once, at start."""

import difflib
import ipaddress
import math
import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self

import psycopg
from psycopg.conninfo import conninfo_to_dict
from redis.connection import parse_url

from eights_service.config.limits import Limits

Network = ipaddress.IPv4Network | ipaddress.IPv6Network
Parser = Callable[[str], Any]

_TRUTHS = {"true": True, "yes": True, "on": True, "1": True} | dict.fromkeys(
    ("false", "no", "off", "0"), False
)
_UNPREFIXED = ("database_url", "redis_url")


class SettingsError(ValueError):
    """A setting cannot be used. The message names the variable, and never repeats a secret."""


def _default_home() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "eights"


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Settings:
    """Each field is set by EIGHTS_<FIELD>, but for DATABASE_URL and REDIS_URL. docs/server.md describes them.

    The two URLs are empty where the embedded servers are wanted; `eights-server` fills them in before it
    starts anything else.
    """

    home: Path = field(default_factory=_default_home)
    host: str = "127.0.0.1"
    port: int = 8808
    database_url: str = field(default="", repr=False)
    redis_url: str = field(default="", repr=False)
    admin_token: str | None = field(default=None, repr=False)
    workers: int = field(default_factory=_cores)
    http_slots: int = 32
    api_processes: int = 2
    public_read: bool = True
    bot_networks: tuple[Network, ...] = ()
    lease_seconds: float = 10.0
    sweep_seconds: float = 1.0
    log_level: str = "info"
    log_format: str = "auto"
    limits: Limits = field(default_factory=Limits)

    @classmethod
    def from_env(cls, environ: Mapping[str, str] = os.environ) -> Self:
        """Read the settings. An empty variable counts as unset. Raises SettingsError."""
        return cls(**_read(_PARSERS, environ), limits=Limits(**_read(_limit_parsers(), environ)))


def variable_names() -> list[str]:
    """Every environment variable that `Settings.from_env` reads."""
    return [_variable(name) for name in (*_PARSERS, *_limit_parsers())]


def misspelt_variables(environ: Mapping[str, str] = os.environ) -> dict[str, str]:
    """The variables that are nearly settings, each with the setting that was probably meant."""
    known = variable_names()
    return {
        name: close[0]
        for name in environ
        if name.startswith("EIGHTS_")
        and name not in known
        and (close := difflib.get_close_matches(name, known, n=1, cutoff=0.85))
    }


def _variable(name: str) -> str:
    return name.upper() if name in _UNPREFIXED else f"EIGHTS_{name.upper()}"


def _read(parsers: Mapping[str, Parser], environ: Mapping[str, str]) -> dict[str, Any]:
    values = {}
    for name, parse in parsers.items():
        if text := environ.get(_variable(name), "").strip():
            try:
                values[name] = parse(text)
            except ValueError as error:
                raise SettingsError(f"{_variable(name)} {error}.") from None
    return values


def _whole_number(least: int, most: int = 2**62) -> Parser:
    def parse(text: str) -> int:
        if not re.fullmatch(r"[0-9][0-9_]{0,24}", text) or not least <= int(text.replace("_", "")) <= most:
            span = f"of at least {least}" if most == 2**62 else f"from {least} to {most}"
            raise ValueError(f"must be a whole number {span}, not {text!r}")
        return int(text.replace("_", ""))

    return parse


def _positive_number(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not 0 < number < math.inf:
        raise ValueError(f"must be a number above 0, not {text!r}")
    return number


def _truth(text: str) -> bool:
    if text.lower() not in _TRUTHS:
        raise ValueError(f"must be true or false, not {text!r}")
    return _TRUTHS[text.lower()]


def _one_of(*choices: str) -> Parser:
    def parse(text: str) -> str:
        if text.lower() not in choices:
            raise ValueError(f"must be one of {', '.join(choices)}, not {text!r}")
        return text.lower()

    return parse


def _url(check: Parser, *schemes: str) -> Parser:
    def parse(text: str) -> str:
        # The libraries' own messages may quote the password.
        with suppress(ValueError, psycopg.ProgrammingError):
            if text.partition("://")[0] in schemes and check(text) is not None:
                return text
        raise ValueError(
            f"must be a {schemes[0]}:// URL, with any punctuation in its password percent-encoded"
        )

    return parse


def _networks(text: str) -> tuple[Network, ...]:
    if text.lower() == "none":
        return ()
    try:
        return tuple(ipaddress.ip_network(part, strict=False) for part in text.replace(",", " ").split())
    except ValueError as error:
        raise ValueError(f"must list networks such as 10.0.0.0/8, with commas between: {error}") from None


def _token(text: str) -> str:
    if not re.fullmatch(r"[!-~]{8,200}", text):
        raise ValueError("must be 8 to 200 printable ASCII characters, with no spaces")
    return text


def _limit_parsers() -> dict[str, Parser]:
    return {
        limit.name: _positive_number if isinstance(limit.default, float) else _whole_number(1)
        for limit in fields(Limits)
    }


_PARSERS: dict[str, Parser] = {
    "home": lambda text: Path(text).expanduser().absolute(),
    "host": lambda text: text.strip("[]"),
    "port": _whole_number(0, 65535),
    "database_url": _url(conninfo_to_dict, "postgresql", "postgres"),
    "redis_url": _url(parse_url, "redis", "rediss", "unix"),
    "admin_token": _token,
    "workers": _whole_number(0, 1024),
    "http_slots": _whole_number(1, 1024),
    "api_processes": _whole_number(1, 64),
    "public_read": _truth,
    "bot_networks": _networks,
    "lease_seconds": _positive_number,
    "sweep_seconds": _positive_number,
    "log_level": _one_of("debug", "info", "warning", "error"),
    "log_format": _one_of("auto", "json", "text"),
}
