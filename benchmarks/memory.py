"""Sampling a server's memory while it works."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

from benchmarks.arena import processes
from tests.support.servers import Server

_MEGABYTE = 2**20
_SAMPLE_SECONDS = 2
_KINDS = {
    "redis-server": "Redis",
    "postgres": "Postgres",
    "fork_server": "sandbox",
    "eights_workers": "worker",
}


class Peaks(Counter[str]):
    """Bytes of all the server's memory, and of the largest process of each kind without what it shares."""

    def __str__(self) -> str:
        return ", ".join(f"{kind} {size // _MEGABYTE:,}" for kind, size in sorted(self.items()))


@contextmanager
def watching_memory(server: Server) -> Iterator[Peaks]:
    peaks, done = Peaks(), threading.Event()

    def watch() -> None:
        while not done.wait(_SAMPLE_SECONDS):
            for kind, size in _sample(server).items():
                peaks[kind] = max(peaks[kind], size)

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield peaks
    finally:
        done.set()
        watcher.join()


def _sample(server: Server) -> Counter[str]:
    now: Counter[str] = Counter()
    for process in processes(server):
        with suppress(psutil.NoSuchProcess):
            command, memory = " ".join(process.cmdline()), process.memory_full_info()
            kind = next((kind for word, kind in _KINDS.items() if word in command), "API")
            now["all"] += memory.pss
            now[kind] = max(now[kind], memory.uss)
    return now
