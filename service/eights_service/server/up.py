"""`eights-server up`: starts every part, looks after them, and stops them in order."""

import ipaddress
import os
import signal
import socket
import sys
import time
from contextlib import ExitStack, suppress

import urllib3

from eights_service.config.settings import Settings
from eights_service.server import ServerError
from eights_service.server.disk import DiskGuard, allow_writes
from eights_service.server.embedded import Postgres, Redis
from eights_service.server.home import Home
from eights_service.server.http import DRAIN_SECONDS, listen
from eights_service.server.parts import Part
from eights_service.server.setup import set_up
from eights_service.server.stores import require_redis, store_variables, with_embedded_urls
from eights_service.server.supervisor import Supervisor, drain

_COMMAND = [sys.executable, "-P", "-m", "eights_service.server"]
_LOOPBACK = "127.0.0.0/8,::1/128"
_POLL_SECONDS = 0.1
_WORKER_START_SECONDS = 60


def run_everything(settings: Settings, *, demo: bool) -> None:
    """Run until Ctrl-C, SIGTERM or SIGHUP, then drain. A second signal cuts the draining short."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:  # nohup ignores SIGHUP.
            signal.signal(number, signal.default_int_handler)
    # A shell starts its background jobs with SIGINT ignored, and our parts would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as running:
        home = Home(settings.home)
        running.enter_context(home.hold())
        # Held here, the port keeps queueing connections while a killed API is started again.
        listener = running.enter_context(listen(settings))
        stores = _start_stores(settings, home, running)
        disk_guard = None if settings.database_url else DiskGuard(home)
        if disk_guard:
            allow_writes(home)
        settings = with_embedded_urls(settings, home)
        require_redis(settings)
        set_up(settings, demo=demo)

        api, *workers = parts = _our_parts(settings, home, listener)
        running.callback(drain, parts, DRAIN_SECONDS + 5)
        running.callback(listener.close)
        for part in parts:
            part.start()
        url = _url(listener)
        _wait_until_serving(url, api, workers)
        print(f"Eights is running at {url} (data in {home.path}). Ctrl-C stops it.", flush=True)
        if settings.public_url:
            print(f"Its links lead to {settings.public_url}.", flush=True)

        supervisor = Supervisor([*stores, *parts])
        while True:
            time.sleep(_POLL_SECONDS)
            if disk_guard:
                disk_guard.check()
            supervisor.restart_parts()


def default_bot_networks(listening_on: str) -> str:
    """While only people on this machine can register a bot, they may run it here too."""
    return _LOOPBACK if ipaddress.ip_address(listening_on).is_loopback else ""


def _start_stores(settings: Settings, home: Home, running: ExitStack) -> list[Part]:
    stores: list[Part] = []
    if not settings.database_url:
        stores.append(Postgres(home))
    if not settings.redis_url:
        stores.append(Redis(home))
    for store in stores:
        running.callback(store.stop)
        store.start()
    return stores


def _our_parts(settings: Settings, home: Home, listener: socket.socket) -> list[Part]:
    """The API, then the worker if one is wanted."""
    environment = {**os.environ, **store_variables(settings)}
    if not environment.get("EIGHTS_BOT_NETWORKS", "").strip():
        environment["EIGHTS_BOT_NETWORKS"] = default_bot_networks(listener.getsockname()[0])
    api = Part(
        "api",
        [*_COMMAND, "api", f"--listener-fd={listener.fileno()}"],
        env=environment | {"TMPDIR": str(home.scratch)},
        pass_fds=[listener.fileno()],
    )
    return [api, Part("worker", [*_COMMAND, "worker"], env=environment)] if settings.workers else [api]


def _url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _wait_until_serving(url: str, api: Part, workers: list[Part]) -> None:
    """Return once the API answers and the worker has reported, so that the first upload is not refused."""
    deadline = time.monotonic() + _WORKER_START_SECONDS
    while api.running:
        with suppress(urllib3.exceptions.HTTPError):
            health = urllib3.request("GET", f"{url}/health", retries=False, timeout=2)
            starting = any(worker.running for worker in workers) and time.monotonic() < deadline
            if health.status == 200 or not starting:
                return
        time.sleep(_POLL_SECONDS)
    raise ServerError("The API did not start. Its reason is above.")
