"""Keeps a server's parts running."""

import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass

from eights_service.server import ServerError
from eights_service.server.parts import Part

log = logging.getLogger(__name__)

_FIRST_PAUSE_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS = 10.0


@dataclass
class _Backoff:
    """When a part may next be started: at once, unless it keeps ending, and then ever more slowly."""

    not_before: float = 0.0
    pause: float = _FIRST_PAUSE_SECONDS

    def allow(self, now: float) -> bool:
        """Whether a start is allowed now. If so, it is counted."""
        if now < self.not_before:
            return False
        if now > self.not_before + _LONGEST_PAUSE_SECONDS:
            self.pause = _FIRST_PAUSE_SECONDS
        self.not_before = now + self.pause
        self.pause = min(2 * self.pause, _LONGEST_PAUSE_SECONDS)
        return True


class Supervisor:
    def __init__(self, parts: Sequence[Part]) -> None:
        self._backoffs = {part: _Backoff() for part in parts}

    def restart_parts(self) -> None:
        """Start again each part that needs it, if its turn has come."""
        for part, backoff in self._backoffs.items():
            if part.needs_restart and backoff.allow(time.monotonic()):
                log.warning("starting a part again", extra={"part": part.name, "exit_code": part.exit_code})
                try:
                    part.start()
                except (ServerError, OSError) as error:
                    log.error("a part did not start", extra={"part": part.name, "cause": error})


def drain(parts: Sequence[Part], seconds: float) -> None:
    """Ask all of `parts` to finish, side by side, and kill what is left after `seconds`."""
    deadline = time.monotonic() + seconds
    try:
        for part in parts:
            part.send(part.stop_signal)
        for part in parts:
            part.wait(max(0, deadline - time.monotonic()))
    finally:
        for part in parts:
            part.kill()
