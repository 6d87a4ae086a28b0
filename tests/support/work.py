"""Setting real workers to work over HTTP, and checking what they stored."""

from collections import Counter
from fractions import Fraction

import pytest

from eights_service.store.database import connect
from tests.support.waiting import wait_until

RANDOM_BOT = "import random\n\ndef play(view):\n    return random.choice(view.legal_moves)\n"


def thinking_bot(seconds):
    """The source of a random bot that burns this much CPU on each move."""
    return f"""
import random, time

def play(view):
    until = time.process_time() + {seconds}
    while time.process_time() < until:
        pass
    return random.choice(view.legal_moves)
"""


def admitted(client, name, **fields):
    """Submit a bot, by `source` or `url`, and wait until it is ready."""
    made = client.post("/v1/bots", json={"name": name, **fields})
    assert made.status_code == 201, made.text
    wait_until(lambda: client.get(f"/v1/bots/{name}?wait=10").json()["status"] != "checking", what=name)
    bot = client.get(f"/v1/bots/{name}").json()
    assert bot["status"] == "ready", bot["rejection"]
    return name


def schedule(client, entrants, **fields):
    made = client.post("/v1/tournaments", json={"name": "Cup", "entrants": entrants, **fields})
    assert made.status_code == 201, made.text
    return made.json()["id"]


def finished(client, tournament_id):
    """Wait for its end, and return its standings' rows."""
    path = f"/v1/tournaments/{tournament_id}"
    wait_until(lambda: client.get(f"{path}?wait=10").json()["status"] not in ("scheduled", "running"), 240)
    tournament = client.get(path).json()
    assert tournament["status"] == "finished", tournament["reason"]
    return client.get(f"{path}/standings").json()["items"]


def rows(server, query, *values):
    with connect(server.database_url) as conn:
        return conn.execute(query, values).fetchall()


def games_done(server, tournament_id):
    return rows(server, "SELECT games_done FROM tournaments WHERE id = %s", tournament_id)[0][0]


def stored_games(server, tournament_id):
    """Every game as (names by seat, number, winner seats, totals, faults, replay), sorted."""
    found = rows(
        server,
        """
        SELECT (SELECT array_agg(b.name ORDER BY seat)
                FROM generate_series(0, length(g.seating) - 1) seat
                JOIN entrants e ON e.id = m.entrant_ids[get_byte(g.seating, seat) + 1]
                JOIN bots b ON b.id = e.bot_id),
            g.number, g.winner_seats, g.totals, g.faults, g.replay
        FROM matches m JOIN games g ON g.match_id = m.id WHERE m.tournament_id = %s
        """,
        tournament_id,
    )
    return sorted(found, key=lambda game: game[:2])


def outcome(server, tournament_id):
    """A finished tournament's games and standings, once they are seen to agree, and to hold no fault."""
    standings = finished(server.admin, tournament_id)
    games = stored_games(server, tournament_id)
    progress = server.admin.get(f"/v1/tournaments/{tournament_id}").json()["progress"]
    assert progress["games_total"] == progress["games_done"] == len(games)

    played, wins = Counter(), Counter()
    for names, _, winner_seats, _, faults, replay in games:
        assert replay
        assert not faults
        played.update(names)
        wins.update({names[seat]: Fraction(1, len(winner_seats)) for seat in winner_seats})
    assert {row["bot"]: row["games"] for row in standings} == played
    for row in standings:
        assert row["wins"] == pytest.approx(float(wins[row["bot"]]), abs=0.01)
        assert row["fault_count"] == 0
    return games, standings
