"""What a strategy leaves behind besides its moves: a capped log, and how long its files take to run."""

import io
import math
import threading
from collections.abc import Callable

LOG_BYTES = 64 * 1024
CUT_NOTICE = f"\n[The log is cut here: it holds {LOG_BYTES // 1024} KB.]\n"


class Output(io.TextIOBase):
    """Stands in for stdout and stderr."""

    encoding = "utf-8"

    def __init__(self, write: Callable[[str], None]) -> None:
        self._write = write
        self.buffer = _BinaryOutput(write)

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        self._write(text)
        return len(text)

    def close(self) -> None:
        """Stays open, so that one game can't silence the others."""

    def reconfigure(self, **options: object) -> None:
        """Scripts call this to get UTF-8 or prompt flushing, which they have already."""


class _BinaryOutput:
    def __init__(self, write: Callable[[str], None]) -> None:
        self._write = write

    def write(self, content: bytes) -> int:
        self._write(bytes(content).decode(errors="replace"))
        return len(content)

    def flush(self) -> None:
        pass


def encode_for_log(text: str, size: int) -> bytes:
    """What to add to a log of `size` bytes. It may go one byte past the cap, which marks the log as cut."""
    room = LOG_BYTES + 1 - size
    return text[:room].encode(errors="replace")[:room]


class Strategy:
    """What the sandboxed and the local bot have in common."""

    def __init__(self) -> None:
        self.load_seconds = math.inf
        """The quickest that its files have run for a game."""
        self._printed = bytearray()
        self._lock = threading.Lock()

    @property
    def log(self) -> str:
        """What it printed, safe to store as text. Complete once its players are closed."""
        text = self._printed[:LOG_BYTES].decode(errors="replace").replace("\0", "\ufffd")
        return text + CUT_NOTICE * (len(self._printed) > LOG_BYTES)

    def add_to_log(self, text: str) -> None:
        with self._lock:
            self._printed += encode_for_log(text, len(self._printed))

    def note_load(self, seconds: float) -> None:
        self.load_seconds = min(self.load_seconds, seconds)
