"""How much memory uploads can take, for whoever keeps a budget."""

from eights.arena.uploads.common.limits import LOG_BYTES, MEGABYTE, MEMORY_LIMIT_MB
from eights.arena.uploads.common.wire import board_size

_INHERITED_BYTES = 160 * MEGABYTE
"""More than a fork server's address space. A process shares that at first, but may write to all of it."""


def process_memory(log_bytes: int = LOG_BYTES) -> int:
    """The most bytes that one sandboxed process can take, whatever its strategy does."""
    return MEMORY_LIMIT_MB * MEGABYTE + _INHERITED_BYTES + board_size(log_bytes)


def table_memory(uploads: int, log_bytes: int = LOG_BYTES) -> int:
    """The most bytes that sandboxes take at once at a table with this many uploads. An admission has one.

    Each upload has one process at a time. The next rotation's, or one that replaces a lost one, is started
    only when the last has gone.
    """
    return uploads * process_memory(log_bytes)
