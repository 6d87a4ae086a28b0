"""Builds uploads from source text, and plays them."""

import io
import textwrap
import zipfile

from eights import Rules, View
from eights.arena.match import HouseBot, ask, play_deals
from eights.arena.records import Clock
from eights.arena.uploads import read_bundle
from eights.engine.deals import Dealing

POSITION = View.of("2C 7H KD 8S", "7D")
ROOMY = Clock(5000, 5000)
TIGHT = Clock(20, 80)
FIRST_MOVE = "def play(view):\n    return view.legal_moves[0]\n"


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, textwrap.dedent(content) if isinstance(content, str) else content)
    return buffer.getvalue()


def bundle_of(source):
    """From source text, the bytes of a file, or a mapping of files to zip."""
    if isinstance(source, dict):
        return read_bundle(zipped(source), "mine.zip")
    return read_bundle(textwrap.dedent(source).encode() if isinstance(source, str) else source, "mine.py")


def doing(action, setup=""):
    """A strategy that runs `action` at every turn, then plays its first legal move."""
    body = textwrap.indent(textwrap.dedent(action), "    ")
    return f"{textwrap.dedent(setup)}\ndef play(view):\n{body}\n    return view.legal_moves[0]\n"


def answer_of(bot, clock=ROOMY):
    """Its move in POSITION, or its fault."""
    return ask(bot, [POSITION], clock)[0]


def games_of(bot, rival=None, *, deals=range(3), clock=ROOMY, **options):
    dealing = Dealing("5e" * 32, ["bot", "rival"])
    return play_deals([bot, rival or HouseBot("greedy")], dealing, deals, Rules(), clock, **options)


class Interrupted:
    """The same bot, but `action` runs once, after its player has answered for the fifth time."""

    def __init__(self, bot, action):
        self._bot, self._action, self._answers = bot, action, 0

    def sit(self, sitting):
        self._player = self._bot.sit(sitting)
        return self

    def choose(self, chairs):
        self._player.choose(chairs)
        self._answers += 1
        if self._answers == 5:
            self.result = self._action()

    def close(self):
        self._player.close()


def faults_in(games):
    return [fault for game in games for fault in game.faults]


def javascript(source):
    """The bundle of one file, or of a mapping of files."""
    if isinstance(source, dict):
        return bundle_of(source)
    return read_bundle(textwrap.dedent(source).encode(), "mine.js")


def doing_in_javascript(action, setup=""):
    """As `doing`. The action is on line 3."""
    return javascript(f"{setup}\nfunction play(view) {{\n{action}\nreturn view.legal_moves[0]\n}}")
