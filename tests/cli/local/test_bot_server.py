import json
import threading
from contextlib import closing
from pathlib import Path

import pytest

from eights import View
from eights.arena.uploads import LocalBot
from eights.cli.local import bot_server
from tests.support.clients import HttpClient

# Its answer tells how many times it has been called in this game.
COUNTING = """
calls = 0
def play(view):
    global calls
    assert view.game != "cursed"
    calls += 1
    return view.legal_moves[calls - 1]
"""


@pytest.fixture
def endpoint():
    Path("bot.py").write_text(COUNTING)
    with bot_server.BotServer(("127.0.0.1", 0), LocalBot("bot.py"), None) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        with closing(HttpClient(server.url.rstrip("/"))) as client:
            yield client
        server.shutdown()


def request(*turns):
    views = [View.of("AD 2D 3D 4D", "7D", game=game, turn=turn).to_json() for game, turn in turns]
    rules = [view.pop("rules") for view in views][0]  # noqa: RUF015
    return {"protocol": 1, "time_limit_ms": 1000, "rules": rules, "turns": views}


def moves(endpoint, *turns):
    return endpoint.post("/any/path", json=request(*turns)).json()["moves"]


def test_each_game_has_its_own_globals(endpoint):
    assert moves(endpoint, ("a", 1)) == ["AD"]
    assert moves(endpoint, ("b", 1), ("a", 2)) == ["AD", "2D"]
    assert moves(endpoint, ("a", 3), ("b", 2)) == ["3D", "2D"]


def test_the_strategy_gets_the_view_that_was_sent():
    history = [{"type": "draw", "seat": 1}, {"type": "play", "seat": 1, "card": "8D", "suit": "H"}]
    sent = View.of("2H 7H", "8D", suit="H", history=history, rules="aces-twenty").to_json()
    body = json.dumps({"protocol": 1, "rules": sent["rules"], "turns": [sent]}).encode()
    (view,) = bot_server.read_views(body)
    assert view.to_json() == sent
    assert view.history[1].card.rank == "8"


def test_a_turn_that_is_sent_twice_is_played_once(endpoint):
    assert [moves(endpoint, ("a", turn)) for turn in (1, 2, 2, 3)] == [["AD"], ["2D"], ["2D"], ["3D"]]


def test_a_game_that_starts_again_starts_fresh(endpoint):
    assert [moves(endpoint, ("a", turn)) for turn in (1, 2, 1)] == [["AD"], ["2D"], ["AD"]]


def test_only_the_most_recent_games_are_remembered(endpoint, monkeypatch):
    monkeypatch.setattr(bot_server, "MAX_GAMES", 2)
    for turn in (("a", 1), ("b", 1), ("a", 2), ("c", 1)):
        moves(endpoint, turn)
    assert moves(endpoint, ("a", 3), ("b", 2)) == ["3D", "AD"]


def test_an_exception_spoils_only_its_own_game_and_is_shown_to_the_author(endpoint, capsys):
    spoiled, fine = moves(endpoint, ("cursed", 1), ("a", 1))
    assert spoiled == {"error": "AssertionError (bot.py, line 5, in play)"}
    assert fine == "AD"
    assert "bot.py, line 5" in capsys.readouterr().err


@pytest.mark.parametrize(
    "body",
    [
        "",
        "[]",
        json.dumps({**request(("a", 1)), "protocol": 2}),
        json.dumps({**request(("a", 1)), "rules": {"hand_size": "five"}}),
        json.dumps({**request(("a", 1)), "turns": [{}]}),
        json.dumps(request(("a", 1), ("a", 2))),
        json.dumps(request(([], 1))),
    ],
    ids=["empty", "list", "newer protocol", "bad rules", "bad turn", "one game twice", "bad id"],
)
def test_what_is_not_a_request_for_moves_gets_a_400(endpoint, body):
    assert endpoint.post("/", data=body).status_code == 400


def test_a_reply_says_so_when_its_connection_will_be_closed(endpoint):
    assert endpoint.get("/", headers={"Connection": "close"}).headers["Connection"] == "close"
    assert "Connection" not in endpoint.get("/", headers={"Connection": "keep-alive"}).headers


def test_a_served_file_may_import_what_an_upload_may_not(write_bot):
    write_bot("assert urllib3.util.parse_url('http://model/').host == 'model'", top="import urllib3")
    assert bot_server.ServedGames(LocalBot("bot.py")).answer([View.of("2D 7H", "7D")]) == ["2D"]
