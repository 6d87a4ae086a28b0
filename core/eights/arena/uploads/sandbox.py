"""A supply of sealed processes that can show that they are confined."""

import socket
import tempfile
from pathlib import Path

from eights.arena.match import ask
from eights.arena.records import Clock, Fault
from eights.arena.uploads.common.bundle import Bundle
from eights.arena.uploads.common.failures import Failed
from eights.arena.uploads.common.languages import PYTHON, Language
from eights.arena.uploads.host.bot import UploadedBot
from eights.arena.uploads.host.errands import probe
from eights.arena.uploads.host.launcher import SandboxUnavailable
from eights.arena.uploads.host.spawner import Spawner
from eights.engine.view import View


class Sandbox(Spawner):
    def prove(self, language: Language = PYTHON) -> None:
        """Raises SandboxUnavailable unless the language's processes can play, and reach no file or listener.

        Both are made for the purpose.
        """
        self.start(language)
        with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
            file = Path(folder, "private")
            file.write_text("not for bots")
            listener.bind("")  # The kernel picks a free name.
            listener.listen()
            try:
                if feat := probe(self, language, str(file), listener.getsockname()):
                    raise SandboxUnavailable(f"the sandbox failed its test: it could {feat}")
            except Failed:
                self._play_sample(language)  # If no process can be sealed, this says why.
                raise SandboxUnavailable("the sandbox failed its test: the probe did not finish") from None
        self._play_sample(language)

    def _play_sample(self, language: Language) -> None:
        bot = UploadedBot(self, Bundle({language.main_file: language.sample}, language.main_file, language))
        [answer] = ask(bot, [View.of(hand="8S 7H", top_card="7D")], Clock(5000, 5000))
        if isinstance(answer, Fault):
            raise SandboxUnavailable(f"the sandbox failed its test: {answer.message}")
