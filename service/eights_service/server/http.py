"""Serves the Flask app with gunicorn."""

import errno
import gc
import logging
import os
import resource
import signal
import socket
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING, Any

from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger
from gunicorn.util import write_nonblock

from eights_service.config.settings import Settings
from eights_service.server import ServerError
from eights_service.server.http_errors import LONGEST_REQUEST_LINE, answer_to
from eights_service.server.slow_clients import ClientTimeoutWorker

if TYPE_CHECKING:
    from flask import Flask

DRAIN_SECONDS = 15
_THREADS_FOR_OTHER_REQUESTS = 100
_IDLE_CONNECTIONS = 2000
_BACKLOG = 2048


def listen(settings: Settings) -> socket.socket:
    """Take the server's port, or say why not."""
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    listener = socket.socket(family)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((settings.host, settings.port))
        listener.listen(_BACKLOG)
    except (OSError, TypeError) as error:
        listener.close()
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            message = f"Port {settings.port} is taken. Stop what is using it, or set EIGHTS_PORT to another."
        else:
            message = (
                f"Cannot listen on {settings.host}, port {settings.port}: {error}. "
                "Check EIGHTS_HOST and EIGHTS_PORT."
            )
        raise ServerError(message) from error
    return listener


def serve(settings: Settings, listener: socket.socket) -> None:
    """Answer requests until SIGTERM, finish those in hand, and exit."""
    # A waiting request holds a thread. The app caps its waiters, so these further threads are always free
    # for other requests. Threads are made only as they are needed.
    threads = settings.limits.max_waiters + _THREADS_FOR_OTHER_REQUESTS
    _allow_open_files(2 * (threads + _IDLE_CONNECTIONS))
    # numpy reads this as it is imported. The ratings' matrices are small, and its threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from eights_service.http.app import create_app

    options = {
        "bind": f"fd://{listener.detach()}",
        "workers": settings.api_processes,
        "worker_class": _Worker,
        "threads": threads,
        "worker_connections": threads + _IDLE_CONNECTIONS,
        "keepalive": 75,  # Longer than the minute after which proxies commonly drop an idle connection.
        "limit_request_line": LONGEST_REQUEST_LINE,
        "graceful_timeout": DRAIN_SECONDS,
        "logger_class": _PropagatingLogger,
        "control_socket_disable": True,
        "post_worker_init": _start_process,
    }
    app = create_app(settings)
    # The forked processes' collectors then skip all that is loaded: its pages stay shared.
    gc.freeze()
    _Gunicorn(app, options).run()


class _Gunicorn(BaseApplication):  # type: ignore[misc]
    def __init__(self, app: "Flask", options: dict[str, object]) -> None:
        self._app = app
        self._options = options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> "Flask":
        return self._app


class _Worker(ClientTimeoutWorker):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # gunicorn makes a file here for each new process, and the folder may have been cleaned away.
        Path(tempfile.gettempdir()).mkdir(mode=0o700, parents=True, exist_ok=True)
        super().__init__(*args, **kwargs)

    def handle_error(self, req: object, client: socket.socket, addr: object, exc: BaseException) -> None:
        with suppress(OSError):
            write_nonblock(client, answer_to(exc))


class _PropagatingLogger(Logger):  # type: ignore[misc]
    """Leaves gunicorn's messages to the structured log."""

    def setup(self, cfg: object) -> None:
        self.loglevel = logging.WARNING
        self.error_log.propagate = True


def _start_process(worker: Any) -> None:
    _release_waiters_on_sigterm(worker)
    threading.Thread(target=_beat, args=[worker.wsgi], name="heartbeat", daemon=True).start()


def _beat(app: "Flask") -> None:
    from eights_service.operations.dialling import presence

    while True:
        presence.note_api_is_up(app.extensions["eights.context"])
        time.sleep(presence.NOTE_EVERY_SECONDS)


def _release_waiters_on_sigterm(worker: Any) -> None:
    from eights_service.http.api.plumbing.waiting import release_waiters

    def drain(number: int, frame: FrameType | None) -> None:
        worker.handle_exit(number, frame)
        release_waiters()

    signal.signal(signal.SIGTERM, drain)


def _allow_open_files(count: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = count if hard == resource.RLIM_INFINITY else min(count, hard)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        with suppress(ValueError, OSError):  # macOS has a ceiling below its stated hard limit.
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
