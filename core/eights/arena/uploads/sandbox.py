"""A supply of sealed processes that can show that they are confined."""

import socket
import tempfile
from pathlib import Path

from eights.arena.match import ask
from eights.arena.records import Clock, Fault
from eights.arena.uploads.host.launcher import SandboxUnavailable
from eights.arena.uploads.host.player import UploadedBot
from eights.arena.uploads.host.spawner import Spawner
from eights.arena.uploads.python.probe import probe
from eights.engine.view import View


class Sandbox(Spawner):
    def prove(self) -> None:
        """Raises SandboxUnavailable unless a probe plays a move but can't reach a file or a listener.

        Both are made for the purpose.
        """
        self.start()
        with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
            file = Path(folder, "private")
            file.write_text("not for bots")
            listener.bind("")  # The kernel picks a free name.
            listener.listen()
            bot = UploadedBot(self, probe(str(file), listener.getsockname()))
            [answer] = ask(bot, [View.of(hand="8S 7H", top_card="7D")], Clock(5000, 5000))
        if isinstance(answer, Fault):
            raise SandboxUnavailable(f"the sandbox failed its test: {answer.message}")
