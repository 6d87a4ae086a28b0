"""What a strategy leaves behind besides its moves: a capped log, and how long its files take to run."""

import math
import threading

from eights.arena.uploads.common.bundle import Bundle
from eights.arena.uploads.common.limits import LOG_BYTES


def cut_notice(log_bytes: int) -> str:
    size = f"{log_bytes:,} bytes" if log_bytes % 1024 else f"{log_bytes // 1024:,} KB"
    return f"\n[The log is cut here: it holds {size}.]\n"


def encode_for_log(text: str, used: int, log_bytes: int) -> bytes:
    """What to add to a log of `used` bytes. It may go one byte past the cap, which marks the log as cut."""
    room = log_bytes + 1 - used
    return text[:room].encode(errors="replace")[:room]


class LoggedBot:
    """What the sandboxed and the local bot have in common."""

    def __init__(self, bundle: Bundle, log_bytes: int = LOG_BYTES) -> None:
        self.bundle = bundle
        self.log_bytes = log_bytes
        self.load_seconds = math.inf
        """The quickest that its files have run for a game."""
        self._printed = bytearray()
        self._lock = threading.Lock()

    @property
    def log(self) -> str:
        """What it printed, safe to store as text. Complete once its players are closed."""
        text = self._printed[: self.log_bytes].decode(errors="replace").replace("\0", "\ufffd")
        return text + cut_notice(self.log_bytes) * (len(self._printed) > self.log_bytes)

    def add_to_log(self, text: str) -> None:
        with self._lock:
            self._printed += encode_for_log(text, len(self._printed), self.log_bytes)

    def note_load(self, seconds: float) -> None:
        self.load_seconds = min(self.load_seconds, seconds)
