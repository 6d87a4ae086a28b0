import json
from pathlib import Path

from tests.support.work import schedule


def test_verify_needs_no_token_and_names_the_game_that_was_changed(eights, server):
    cup = schedule(server.admin, ["greedy", "random"], games_per_match=6)
    eights("standings --watch", cup, "--url", server.url)
    eights("export", cup, "games", "-o", "games.jsonl", "--url", server.url)
    games = [json.loads(line) for line in Path("games.jsonl").read_text().splitlines()]

    def verify(code, encoding="utf-8"):
        Path("games.jsonl").write_text("".join(f"{json.dumps(game)}\r\n" for game in games), encoding)
        return eights("verify", cup, "--games", "games.jsonl", "--url", server.url, code=code).out

    assert "Verified: the seed, 1 match, 6 games" in verify(0, "utf-16")
    games[4]["rounds"][0]["points"][0] += 1
    assert f"game {games[4]['id']}" in verify(1)
    games[1] = "cut short"
    assert "line 2" in verify(1)
