"""Takes what a strategy prints."""

import io
from collections.abc import Callable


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
