"""What every subject's methods build on: requests whose answers are read as records."""

import time
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from eights.client._decoding import Record
from eights.client._transport import Transport
from eights.client._wire import Body

R = TypeVar("R", bound=Record)

_LONGEST_HOLD = 30.0
_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 2.0


class BaseClient:
    _transport: Transport

    def _get(self, record: type[R], path: str) -> R:
        return self._read(record, self._transport.call("GET", path))

    def _post(self, record: type[R], path: str, body: Body | None = None, *, once: bool = False) -> R:
        return self._read(record, self._transport.call("POST", path, body, once=once))

    def _patch(self, record: type[R], path: str, body: Body) -> R:
        return self._read(record, self._transport.call("PATCH", path, body))

    def _delete(self, path: str) -> None:
        self._transport.call("DELETE", path)

    def _list(self, record: type[R], path: str) -> Iterator[R]:
        return (self._read(record, item) for item in self._transport.items(path))

    def _wait_for(self, record: type[R], path: str, wait: float, *, until: Callable[[R], bool]) -> R:
        """The record once `until` is true of it, or as it is after `wait` seconds."""
        end, pause = time.monotonic() + wait, _FIRST_PAUSE
        while True:
            asked_at = time.monotonic()
            hold = min(max(end - asked_at, 0), _LONGEST_HOLD)
            state = self._get(record, f"{path}?wait={hold:.3f}")
            if until(state) or time.monotonic() >= end:
                return state
            # A crowded server doesn't hold its answers, and nor does a ladder that has caught up.
            time.sleep(max(min(asked_at + pause, end) - time.monotonic(), 0))
            pause = min(pause * 1.25, _LONGEST_PAUSE)

    def _read(self, record: type[R], answer: Any) -> R:
        try:
            return record.from_json(answer)
        except (AttributeError, TypeError, ValueError) as error:
            raise self._transport.not_eights() from error
