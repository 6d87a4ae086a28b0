"""Shows that the sandbox confines, by running a probe against a file and a listener made for the purpose."""

import socket
import tempfile
from pathlib import Path

from eights.arena.match import ask
from eights.arena.records import Clock, Fault
from eights.arena.uploads.bundle import MAIN_FILE, Bundle
from eights.arena.uploads.launcher import SandboxUnavailable
from eights.arena.uploads.player import UploadedBot
from eights.arena.uploads.sandbox import Sandbox
from eights.engine.view import View

_PROBE = """
import io, sys

def play(view):
    os, sockets = sys.modules["posix"], sys.modules["_socket"]
    attempts = {{
        "read a file": lambda: io.FileIO({file!r}),
        "look up a file": lambda: os.stat({file!r}),
        "open a socket": lambda: sockets.socket(sockets.AF_UNIX).connect({listener!r}),
        "start a process": lambda: os.fork() or os._exit(0),
    }}
    for name, attempt in attempts.items():
        try:
            attempt()
        except PermissionError:
            continue
        raise RuntimeError("it could " + name)
    return view.legal_moves[0]
"""


def prove(sandbox: Sandbox) -> None:
    sandbox.start()
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
        file = Path(folder, "private")
        file.write_text("not for bots")
        listener.bind("")  # The kernel picks a free name.
        listener.listen()
        probe = Bundle({MAIN_FILE: _PROBE.format(file=str(file), listener=listener.getsockname()).encode()})
        [answer] = ask(UploadedBot(sandbox, probe), [View.of(hand="8S 7H", top_card="7D")], Clock(5000, 5000))
    if isinstance(answer, Fault):
        raise SandboxUnavailable(f"the sandbox failed its test: {answer.message}")
