"""Turns stored versions into bots that can sit at a table."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from functools import partial
from weakref import WeakValueDictionary

from cachetools import LRUCache

from eights.arena.endpoints import AddressGuard, HttpBot
from eights.arena.match import HouseBot
from eights.arena.players import Bot
from eights.arena.uploads import Bundle, IdleProcesses, Sandbox, UploadedBot
from eights.kinds import KINDS, Seating
from eights_service.operations.context import Context
from eights_service.operations.jobs import fetching, outages
from eights_service.store.admissions import UncheckedVersion
from eights_service.store.pieces import Seated
from eights_workers.dialled_in import dialled_in
from eights_workers.gates import Gate

_CACHED_BYTES = 64 * 2**20
_CACHED_BUNDLES = 1000
_MOMENT_SECONDS = 0.5
# No game hangs on an admission, and whoever mistyped a URL is waiting to hear of it.
_ADMISSION_PATIENCE_SECONDS = 10.0

_Version = Seated | UncheckedVersion


class BotMaker:
    """One for each process, shared by its threads. It starts a fork server when it first needs one."""

    def __init__(self, ctx: Context, idle_bytes: int = 0, *, shares_cores: bool = False) -> None:
        self.idle = IdleProcesses(idle_bytes)
        self._ctx = ctx
        self._guard = AddressGuard(ctx.settings.bot_networks)
        self._sandbox = Sandbox(ctx.settings.home / "compiled", shares_cores=shares_cores)
        self._bundles: LRUCache[int, Bundle] = LRUCache(_CACHED_BYTES, _weight)
        self._lock = threading.Lock()
        self._gates: WeakValueDictionary[int, Gate] = WeakValueDictionary()

    def bot(self, version: _Version) -> AbstractContextManager[Bot]:
        """A bot for the length of one job."""
        return _SEATINGS[KINDS[version.kind].seating](self, version)

    def close(self) -> None:
        self.idle.end_those_idle_for(0)
        self._sandbox.close()

    def _in_process(self, version: _Version) -> AbstractContextManager[Bot]:
        return nullcontext(HouseBot(version.name))

    def _in_sandbox(self, version: _Version) -> AbstractContextManager[Bot]:
        with self._lock:
            if (bundle := self._bundles.get(version.version_id)) is None:
                bundle = self._bundles[version.version_id] = fetching.bundle_of(self._ctx, version.version_id)
        log_bytes = self._ctx.settings.limits.max_log_bytes
        return nullcontext(UploadedBot(self._sandbox, bundle, log_bytes=log_bytes))

    @contextmanager
    def _at_endpoint(self, version: _Version) -> Iterator[Bot]:
        with closing(self._http_bot(version)) as called:
            yield called
        url, down = called.endpoint.url, called.down_seconds
        outages.note(self._ctx, version.bot_id, url, was_up=called.was_up, down_seconds=down)

    def _http_bot(self, version: _Version) -> HttpBot:
        endpoint = partial(fetching.endpoint_of, self._ctx, version.name, version.number)
        limit = fetching.max_concurrency_of(self._ctx, version.bot_id)
        with self._lock:
            gate = self._gates.setdefault(version.bot_id, Gate(limit))
            gate.limit = limit
        if isinstance(version, UncheckedVersion):
            return HttpBot(endpoint, self._guard, gate.entered, patience=_ADMISSION_PATIENCE_SECONDS)
        dead = outages.is_dead(self._ctx, version.bot_id, endpoint().url)
        return HttpBot(endpoint, self._guard, gate.entered, presumed_dead=dead)


_SEATINGS: dict[Seating, Callable[[BotMaker, _Version], AbstractContextManager[Bot]]] = {
    "in_process": BotMaker._in_process,
    "sandbox": BotMaker._in_sandbox,
    "endpoint": BotMaker._at_endpoint,
    "relay": lambda maker, version: dialled_in(maker._ctx, version),
}


def log_of(bot: Bot) -> str:
    """What it has printed."""
    return bot.log if isinstance(bot, UploadedBot) else ""


def is_down(bot: Bot) -> bool:
    """Whether it is called, and has not been there for more than a moment. Any thread may ask."""
    return (getattr(bot, "down_seconds", None) or 0) > _MOMENT_SECONDS


def _weight(bundle: Bundle) -> int:
    size = sum(map(len, bundle.files.values()))
    return min(max(size, _CACHED_BYTES // _CACHED_BUNDLES), _CACHED_BYTES)
