"""Structured logging: one line an event, carrying the ids of the work in hand, with secrets struck out.

Modules log through the standard library: `logging.getLogger(__name__).info("piece played", extra={...})`.
"""

import json
import logging
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from types import MappingProxyType

from eights_service.config.settings import Settings

_context: ContextVar[Mapping[str, object]] = ContextVar("log_context", default=MappingProxyType({}))

_RECORD_ATTRIBUTES = frozenset(vars(logging.makeLogRecord({}))) | {"message", "asctime"}
_CHATTY_LIBRARIES = {
    "celery": logging.WARNING,
    "kombu": logging.WARNING,
    "gunicorn": logging.WARNING,
    "psycopg": logging.ERROR,
    "urllib3": logging.ERROR,  # Its warnings quote bots' URLs.
}
_SECRETS = re.compile(
    r"""
      \w+://\S+                 # a URL, which may be a bot's or hold a password
    | (?<=Bearer[ ])\S+
    | whsec_\S+                 # a bot's signing secret
    | eights_[0-9a-f]{40}       # a token
    | (?<=Failing[ ]row[ ]contains[ ]).*   # Postgres quotes the whole row that broke a constraint
    """,
    re.VERBOSE,
)


@contextmanager
def log_context(**ids: object) -> Iterator[None]:
    """Add `ids` (request, tournament, match...) to each line that this thread logs inside the block."""
    outer = _context.set({**_context.get(), **ids})
    try:
        yield
    finally:
        _context.reset(outer)


def configure_logging(settings: Settings) -> None:
    """Send this process's log to standard error: as text to a terminal, and otherwise as JSON lines."""
    as_text = settings.log_format == "text" or (settings.log_format == "auto" and sys.stderr.isatty())
    handler = logging.StreamHandler()
    handler.setFormatter(_TextFormatter(settings) if as_text else _JsonFormatter(settings))
    logging.basicConfig(handlers=[handler], level=settings.log_level.upper(), force=True)
    logging.captureWarnings(True)
    for library, level in _CHATTY_LIBRARIES.items():
        logging.getLogger(library).setLevel(max(level, logging.root.level))


class _EventFormatter(logging.Formatter):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._admin_token = settings.admin_token

    def event(self, record: logging.LogRecord) -> dict[str, object]:
        extra = {key: value for key, value in vars(record).items() if key not in _RECORD_ATTRIBUTES}
        event = {
            **_context.get(),
            **extra,
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": record.getMessage(),
        }
        if record.exc_info:
            event["exception"] = self.formatException(record.exc_info)
        return {key: self._without_secrets(value) for key, value in event.items()}

    def _without_secrets(self, value: object) -> object:
        if value is None or isinstance(value, int | float):
            return value
        text = _SECRETS.sub("[hidden]", str(value))
        return text.replace(self._admin_token, "[hidden]") if self._admin_token else text


class _JsonFormatter(_EventFormatter):
    def format(self, record: logging.LogRecord) -> str:
        event = self.event(record)
        return json.dumps({key: event[key] for key in ("time", "level", "message")} | event)


class _TextFormatter(_EventFormatter):
    def format(self, record: logging.LogRecord) -> str:
        event = self.event(record)
        del event["time"], event["logger"], event["pid"]
        exception = event.pop("exception", None)
        words = [self.formatTime(record, "%H:%M:%S"), f"{event.pop('level'):7}", str(event.pop("message"))]
        # JSON quoting keeps a user's line breaks and terminal escapes from posing as the log's own.
        words += [f"{key}={json.dumps(value)}" for key, value in event.items()]
        return " ".join(words) + (f"\n{exception}" if exception else "")
