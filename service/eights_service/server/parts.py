"""One part of a server (Postgres, Redis, the API, a worker) as a process that never outlives its starter."""

import os
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Self

# Waits for the end of a pipe that only the starter holds, so it learns of even a SIGKILL, then signals the
# part's whole process group. Linux's parent-death signal would reach one process only, and only on Linux.
_WATCHER = 'read -r _; kill -s "$0" -- "-$1"'


class Part:
    """A command run in a process group of its own, which can be started, stopped and killed many times."""

    stop_signal = signal.SIGTERM
    orphan_signal = signal.SIGKILL

    def __init__(self, name: str, command: Sequence[str | os.PathLike[str]], **popen_options: Any) -> None:
        self.name = name
        self._command = command
        self._popen_options = popen_options
        self._process: subprocess.Popen[bytes] | None = None
        self._watcher: subprocess.Popen[bytes] | None = None

    @property
    def pid(self) -> int:
        """The id of the latest process, and of its group."""
        assert self._process is not None, f"{self.name} has not been started"
        return self._process.pid

    @property
    def exit_code(self) -> int | None:
        """How the latest process ended (minus the signal, if by one); None while it runs."""
        return self._process.poll() if self._process else None

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    @property
    def needs_restart(self) -> bool:
        return not self.running

    def start(self) -> Self:
        """Start the process, first ending whatever is left of the one before."""
        self.kill()
        self._process = subprocess.Popen(
            self._command, stdin=subprocess.DEVNULL, start_new_session=True, **self._popen_options
        )
        self._watcher = subprocess.Popen(
            ["/bin/sh", "-c", _WATCHER, self.orphan_signal.name.removeprefix("SIG"), str(self.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        return self

    def send(self, number: signal.Signals) -> None:
        """Signal the part's first process, if it runs."""
        if self._process:
            self._process.send_signal(number)

    def wait(self, seconds: float) -> bool:
        """Wait for the first process to end, and say whether it has."""
        if self._process:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(seconds)
        return not self.running

    def stop(self, seconds: float = 30) -> None:
        """Ask the part to finish, and kill what is left of it after `seconds`."""
        self.send(self.stop_signal)
        self.wait(seconds)
        self.kill()

    def kill(self) -> None:
        """End the whole process group at once."""
        if self._process is None or self._watcher is None:
            return
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._watcher.kill()
        self._watcher.communicate()
        self._watcher = None
