"""The main job, for tests of how a server is run: upload a bot, schedule a tournament, read the standings."""

from tests.support.work import RANDOM_BOT, admitted, finished, schedule


def do_main_job(client):
    """Gives the tournament's id and its standings, having checked that every game was played soundly."""
    admitted(client, "mine", source=RANDOM_BOT)
    tournament = schedule(client, ["mine", "greedy", "random"], games_per_match=10)
    standings = finished(client, tournament)
    played = {row["bot"]: (row["games"], row["fault_count"]) for row in standings}
    assert played == {"mine": (20, 0), "greedy": (20, 0), "random": (20, 0)}
    return tournament, standings
