"""Running the `eights` command, and programs that serve HTTP bots."""

import os
import pty
import re
import select
import subprocess
import sys
import time
from contextlib import contextmanager

from tests.support.servers import environment

EIGHTS = [sys.executable, "-m", "eights.cli"]

CLIENT_VARIABLES = ("EIGHTS_URL", "EIGHTS_TOKEN", "EIGHTS_BOT_SECRET", "EIGHTS_LOGIN_FILE")

_PATIENCE_SECONDS = 120


def clean_environment(**settings):
    """Without the developer's own server, token or secret."""
    kept = {name: value for name, value in environment().items() if name not in CLIENT_VARIABLES}
    return kept | {name: str(value) for name, value in settings.items()}


def rows_by_bot(run):
    """The standings that a command printed as JSON."""
    return {row["bot"]: row for row in run.json["items"]}


@contextmanager
def listening(command, **settings):
    """Start a program that prints its URL on its first line. Gives the process, with that as `.url`."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=clean_environment(**settings), **options) as process:
        try:
            assert select.select([process.stdout], [], [], _PATIENCE_SECONDS)[0], "it printed no URL"
            found = re.search(r"http://[\d.:]+/", process.stdout.readline())
            assert found, process.stderr.read()
            process.url = found[0]
            yield process
        finally:
            process.kill()


class Terminal:
    """Runs `eights` on a pseudo-terminal, until the end of a `with`. `seen` is all that it has shown."""

    def __init__(self, *arguments):
        self.seen = ""
        self._ours, theirs = pty.openpty()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        # A run in the background of a script inherits an ignored Ctrl-C.
        command = ["env", "--default-signal=INT", "setsid", "--ctty", *EIGHTS, *arguments]
        settings = os.environ | {"TERM": "xterm"}
        self._process = subprocess.Popen(command, env=settings, **streams)
        os.close(theirs)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._process.kill()
        self._process.wait()
        os.close(self._ours)

    def expect(self, text):
        give_up_at = time.monotonic() + _PATIENCE_SECONDS
        while text not in self.seen:
            assert self._read(give_up_at), f"it ended without showing {text!r}: {self.seen}"

    def type(self, line):
        os.write(self._ours, f"{line}\n".encode())

    def press_ctrl_c(self):
        os.write(self._ours, b"\x03")

    def exit_code(self):
        give_up_at = time.monotonic() + _PATIENCE_SECONDS
        while self._read(give_up_at):
            pass
        return self._process.wait(_PATIENCE_SECONDS)

    def _read(self, give_up_at):
        left = give_up_at - time.monotonic()
        assert left > 0 and select.select([self._ours], [], [], left)[0], f"it is stuck: {self.seen}"
        try:
            chunk = os.read(self._ours, 4096)
        except OSError:  # how Linux says that the other end has closed
            return False
        self.seen += chunk.decode(errors="replace")
        return bool(chunk)
