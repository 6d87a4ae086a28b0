"""Turns stored versions into bots that can sit at a table."""

import threading
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from weakref import WeakValueDictionary

from eights.arena.endpoints import AddressGuard, HttpBot
from eights.arena.match import HouseBot
from eights.arena.players import Bot
from eights.arena.uploads import Bundle, Sandbox, UploadedBot
from eights_service.operations.context import Context
from eights_service.operations.jobs import fetching, outages
from eights_service.store.admissions import UncheckedVersion
from eights_service.store.pieces import Seated
from eights_workers.gates import Gate

_CACHED_BYTES = 64 * 2**20
_CACHED_BUNDLES = 1000
# No game hangs on an admission, and whoever mistyped a URL is waiting to hear of it.
_ADMISSION_PATIENCE_SECONDS = 10.0


class BotMaker:
    """One for each process, shared by its threads. It starts a fork server when it first needs one."""

    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._guard = AddressGuard(ctx.settings.bot_networks)
        self._sandbox = Sandbox()
        self._bundles: OrderedDict[int, Bundle] = OrderedDict()
        self._cached_bytes = 0
        self._lock = threading.Lock()
        self._gates: WeakValueDictionary[int, Gate] = WeakValueDictionary()

    @contextmanager
    def bot(self, version: Seated | UncheckedVersion) -> Iterator[Bot]:
        """A bot for the length of one job."""
        if version.kind == "house":
            yield HouseBot(version.name)
        elif version.kind == "uploaded":
            with self._lock:
                bot = UploadedBot(self._sandbox, self._bundle(version.version_id))
            yield bot
        else:
            with closing(self._http_bot(version)) as called:
                yield called
            url, down = called.endpoint.url, called.down_seconds
            outages.note(self._ctx, version.bot_id, url, was_up=called.was_up, down_seconds=down)

    def close(self) -> None:
        self._sandbox.close()

    def _http_bot(self, version: Seated | UncheckedVersion) -> HttpBot:
        endpoint = partial(fetching.endpoint_of, self._ctx, version.name)
        limit = fetching.max_concurrency_of(self._ctx, version.name)
        with self._lock:
            gate = self._gates.setdefault(version.bot_id, Gate(limit))
            gate.limit = limit
        if isinstance(version, UncheckedVersion):
            return HttpBot(endpoint, self._guard, gate.entered, patience=_ADMISSION_PATIENCE_SECONDS)
        dead = outages.is_dead(self._ctx, version.bot_id, endpoint().url)
        return HttpBot(endpoint, self._guard, gate.entered, presumed_dead=dead)

    def _bundle(self, version_id: int) -> Bundle:
        if version_id not in self._bundles:
            bundle = fetching.bundle_of(self._ctx, version_id)
            self._cached_bytes += _size(bundle)
            while self._bundles and (
                self._cached_bytes > _CACHED_BYTES or len(self._bundles) >= _CACHED_BUNDLES
            ):
                self._cached_bytes -= _size(self._bundles.popitem(last=False)[1])
            self._bundles[version_id] = bundle
        self._bundles.move_to_end(version_id)
        return self._bundles[version_id]


def log_of(bot: Bot) -> str:
    """What it has printed."""
    return bot.log if isinstance(bot, UploadedBot) else ""


def _size(bundle: Bundle) -> int:
    return sum(map(len, bundle.files.values()))
