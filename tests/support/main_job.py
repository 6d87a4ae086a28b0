"""The main job, for tests of how a server is run: upload a bot, schedule a tournament, read the standings."""

from tests.support.waiting import wait_until

SOURCE = "def play(view):\n    return view.legal_moves[0]\n"


def upload(client, name="mine", source=SOURCE):
    made = client.post("/v1/bots?wait=60", json={"name": name, "source": source})
    assert made.status_code == 201, made.text
    return made.json()


def schedule(client, entrants=("mine", "greedy", "random"), games_per_match=10, **fields):
    """Gives the tournament's path."""
    body = {"name": "Cup", "entrants": list(entrants), "games_per_match": games_per_match, **fields}
    made = client.post("/v1/tournaments", json=body)
    assert made.status_code == 201, made.text
    return f"/v1/tournaments/{made.json()['id']}"


def final_standings(client, tournament):
    def read():
        standings = client.get(f"{tournament}/standings?wait=30").json()
        return standings.get("final") and standings["items"]

    return wait_until(read, 180, what="the final standings")


def do_main_job(client):
    """Gives the tournament's path and its standings, having checked that every game was played soundly."""
    upload(client)
    tournament = schedule(client)
    standings = final_standings(client, tournament)
    played = {row["bot"]: (row["games"], row["fault_count"]) for row in standings}
    assert played == {"mine": (20, 0), "greedy": (20, 0), "random": (20, 0)}
    return tournament, standings
