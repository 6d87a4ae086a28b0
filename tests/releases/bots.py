"""Bots whose every move hangs on all that a released view shows, so that equal games mean equal views."""

import io
import json
import zipfile
import zlib

from standardwebhooks import Webhook

SECRET = "whsec_" + "A" * 32

_FIELDS = [
    *("turn", "seat", "dealer", "round", "hand", "top_card", "suit", "legal_moves"),
    *("hand_sizes", "totals", "stock_size", "direction", "drawn", "debt", "starter"),
]

READER = f"""
import random, zlib

def play(view):
    seen = [getattr(view, field) for field in {_FIELDS}] + [len(view.history), random.random()]
    return view.legal_moves[zlib.crc32(repr(seen).encode()) % len(view.legal_moves)]
"""

# It passes admission, which never plays to this score.
FAULTY = """
def play(view):
    print("é")
    return "x" if view.rules.target_score == 7 else view.legal_moves[0]
"""


def zipped_bot():
    """One with a module, a data file and numpy's generator."""
    files = {
        "bot.py": "from choosing import choose\n\ndef play(view):\n    return choose(view.legal_moves)\n",
        "choosing.py": (
            "import numpy, pathlib\n"
            "SHIFT = int(pathlib.Path(__file__).with_name('shift.txt').read_text())\n"
            "def choose(moves):\n"
            "    return moves[(numpy.random.randint(100) + SHIFT) % len(moves)]\n"
        ),
        "shift.txt": "3",
    }
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def read_and_answer(exchange):
    """An endpoint's behaviour. It answers only what is signed with SECRET."""
    request = exchange.request_seen
    Webhook(SECRET).verify(request.body, request.headers)
    exchange.reply({"moves": [_move_in(turn) for turn in request.turns]})


def _move_in(turn):
    seen = [turn[field] for field in _FIELDS] + [[event["type"] for event in turn["history"]]]
    return turn["legal_moves"][zlib.crc32(json.dumps(seen).encode()) % len(turn["legal_moves"])]
