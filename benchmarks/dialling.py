"""The same random bot dialling in and behind a URL, both on loopback and with their default options.

Run by itself with a server's URL and a token, this file is the bot that dials in.
"""

import json
import random
import subprocess
import sys
import threading
from contextlib import ExitStack
from functools import partial
from http.client import HTTPConnection

from benchmarks.arena import fresh_server, play
from benchmarks.reporting import in_turns, report_ratio
from tests.support.dialling import register, verdict
from tests.support.work import admitted

_GAMES = 2000
_LOOPS = 2


def run(repeats: int) -> None:
    def start(*arguments: str) -> subprocess.Popen[str]:
        process = subprocess.Popen([sys.executable, "-m", *arguments], stdout=subprocess.PIPE, text=True)
        running.enter_context(process)
        running.callback(process.kill)
        return process

    def games_a_second(bot: str) -> float:
        return _GAMES / play(server, [bot, "random"], games_per_match=_GAMES).wall_seconds

    with fresh_server() as server, ExitStack() as running:
        player = server.player()
        admitted(
            player, "called", url=f"http://127.0.0.1:{int(start('benchmarks.endpoint').stdout.readline())}"
        )
        register(player, "dials")
        start("benchmarks.dialling", server.url, player.token)
        verdict(player, "dials")
        dials, called = in_turns(repeats, partial(games_a_second, "dials"), partial(games_a_second, "called"))
    report_ratio("dialling in / behind a URL, speed", dials, called, "games/s")


def _dial(url: str, token: str, poller: int) -> None:
    connection, body = HTTPConnection(url.removeprefix("http://")), {}
    while True:
        headers = {"Authorization": f"Bearer {token}"}
        connection.request(
            "POST", f"/v1/bots/dials/poll?wait=25&poller={poller}", json.dumps(body).encode(), headers
        )
        reply = connection.getresponse()
        text, body = reply.read(), {}
        assert reply.status in (200, 204), text
        if text:
            request = json.loads(text)
            body = {
                "id": request["id"],
                "moves": [random.choice(turn["legal_moves"]) for turn in request["turns"]],
            }


if __name__ == "__main__":
    for loop in range(_LOOPS):
        threading.Thread(target=_dial, args=[*sys.argv[1:], loop]).start()
