"""The worker's handle on one fork server."""

import os
import socket
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import eights
from eights.arena.uploads.common.languages import Language
from eights.arena.uploads.common.wire import READY

_START = (
    "import sys; sys.path[:] = sys.argv[2:]; from eights.arena.uploads.guest.fork_server import main; main()"
)
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONBREAKPOINT": "0",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "TZ": "UTC",
}
_NEEDED_TO_RUN_PYTHON = ("LD_LIBRARY_PATH", "PYTHONHOME")
_PATIENCE_SECONDS = 120


class SandboxUnavailable(Exception):
    """Uploads can't be run safely here. This is never a bot's fault; the message says why."""


class ForkServer:
    """Its methods raise OSError once the server is dead. Not thread-safe."""

    def __init__(self, language: Language) -> None:
        if sys.platform != "linux":
            raise SandboxUnavailable("the sandbox needs Linux; on other systems, docker compose provides it")
        if missing := language.missing_runtime():
            raise SandboxUnavailable(missing)
        self._control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self._control.settimeout(_PATIENCE_SECONDS)
        paths = [
            str(Path(eights.__file__).parents[1]),
            *(path for path in sys.path if Path(path).is_absolute()),
        ]
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-S", "-P", "-c", _START, language.name, *paths],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                cwd="/",
                env=_ENVIRONMENT
                | {name: os.environ[name] for name in _NEEDED_TO_RUN_PYTHON if name in os.environ},
                start_new_session=True,  # Ctrl-C is for the worker, which may want to finish its games.
            )
        self.pid = self._process.pid
        self._await_ready()

    def _await_ready(self) -> None:
        assert self._process.stderr
        with self._process.stderr as complaints:
            try:
                if self._control.recv(64) == READY:
                    return
            except OSError:
                self._process.kill()
            last_words = complaints.read().decode(errors="replace").strip().rpartition("\n")[2]
        self.close()
        raise SandboxUnavailable(last_words or "the fork server ended while starting")

    def spawn(self, channel: int, board: int, request: bytes) -> int:
        """Starts a sealed process with these two descriptors, and returns its pid."""
        return self._ask(request, (channel, board))

    def tell(self, action: bytes, pid: int) -> int:
        """Does END, PAUSE or RESUME to a process."""
        return self._ask(b"%b %d" % (action, pid))

    def _ask(self, request: bytes, descriptors: Sequence[int] = ()) -> int:
        try:
            socket.send_fds(self._control, [request], descriptors, socket.MSG_NOSIGNAL)
            if reply := self._control.recv(64):
                return int(reply)
            raise ConnectionError("the fork server has died")
        except BaseException:
            # A reply left unread would be taken for the next request's.
            self.close()
            raise

    def close(self) -> None:
        self._control.close()
        try:
            self._process.wait(timeout=1)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def disown(self) -> None:
        """For a fork of the worker, whose copy of the socket would keep the server alive."""
        self._control.close()
