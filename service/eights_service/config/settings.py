"""The server's settings, read from the environment and checked once, at start."""

import difflib
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Self

from eights_service.config.limits import Limits
from eights_service.config.urls import ORIGINS, POSTGRES_URL, PUBLIC_URL, REDIS_URL, SMTP_URL
from eights_service.config.variables import (
    FOLDER,
    HOST,
    NETWORKS,
    POSITIVE_NUMBER,
    TRUE_OR_FALSE,
    Network,
    SettingsError,
    matching,
    one_of,
    read_variables,
    readers_of,
    variable_name,
    whole_number,
)

__all__ = ["Network", "Settings", "SettingsError", "misspelt_variables", "variable_names"]

_TOKEN = matching(r"[!-~]{8,200}", "be 8 to 200 printable ASCII characters, with no spaces")
_SENDER = matching(
    r"[^\s<>@,]+@[^\s<>@,]+|[^<>@\r\n]*<[^\s<>@,]+@[^\s<>@,]+>",
    "be an email address, alone or as in 'Eights <eights@example.org>', not {text!r}",
)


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

    home: Annotated[Path, FOLDER] = field(default_factory=_default_home)
    host: Annotated[str, HOST] = "127.0.0.1"
    port: Annotated[int, whole_number(0, 65535)] = 8808
    public_url: Annotated[str, PUBLIC_URL] = ""
    """With no slash at its end."""
    database_url: Annotated[str, POSTGRES_URL] = field(default="", repr=False)
    redis_url: Annotated[str, REDIS_URL] = field(default="", repr=False)
    admin_token: Annotated[str | None, _TOKEN] = field(default=None, repr=False)
    smtp_url: Annotated[str, SMTP_URL] = field(default="", repr=False)
    mail_from: Annotated[str, _SENDER] = ""
    workers: Annotated[int, whole_number(0, 1024)] = field(default_factory=_cores)
    worker_memory_mb: Annotated[int, whole_number(0, 2**30)] = 0
    http_slots: Annotated[int, whole_number(1, 1024)] = 32
    api_processes: Annotated[int, whole_number(1, 64)] = 2
    public_read: Annotated[bool, TRUE_OR_FALSE] = True
    cors_origins: Annotated[tuple[str, ...], ORIGINS] = ()
    bot_networks: Annotated[tuple[Network, ...], NETWORKS] = ()
    lease_seconds: Annotated[float, POSITIVE_NUMBER] = 10.0
    sweep_seconds: Annotated[float, POSITIVE_NUMBER] = 1.0
    log_level: Annotated[str, one_of("debug", "info", "warning", "error")] = "info"
    log_format: Annotated[str, one_of("auto", "json", "text")] = "auto"
    limits: Limits = field(default_factory=Limits)

    @classmethod
    def from_env(cls, environ: Mapping[str, str] = os.environ) -> Self:
        """Read the settings. An empty variable counts as unset. Raises SettingsError."""
        settings = cls(
            **read_variables(_SETTINGS, environ), limits=Limits(**read_variables(_LIMITS, environ))
        )
        if settings.smtp_url and not settings.public_url:
            # A request's Host is its sender's to choose, and must not say where another's sign-in link leads.
            raise SettingsError(
                "EIGHTS_PUBLIC_URL must be set too, for the links that EIGHTS_SMTP_URL mails."
            )
        return settings


_SETTINGS = readers_of(Settings)
_LIMITS = readers_of(Limits, otherwise=whole_number(1))


def variable_names() -> list[str]:
    """Every environment variable that `Settings.from_env` reads."""
    return [variable_name(name) for name in (*_SETTINGS, *_LIMITS)]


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
