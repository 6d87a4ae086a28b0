"""The main job, and every download, through the client that openapi-python-client generates."""

import io
import json
import os
import zipfile

from generated import AuthenticatedClient, models
from generated.api.bots import get_source, submit_bot
from generated.api.forecasts import forecast_tournament
from generated.api.marks import get_gradebook, get_sources
from generated.api.results import export_games, export_rounds, export_standings, get_replay, get_standings
from generated.api.tournaments import create_tournament
from generated.types import File

SOURCE = b"def play(view):\n    return view.legal_moves[0]\n"

client = AuthenticatedClient(
    os.environ["EIGHTS_URL"], os.environ["EIGHTS_TOKEN"], httpx_args={"trust_env": False}
)

upload = models.SubmissionForm(name="generated", file=File(io.BytesIO(SOURCE), "bot.py"))
bot = submit_bot.sync(client=client, body=upload, wait=60)
assert bot.status == "ready", bot
assert get_source.sync(bot.name, bot.version, client=client).payload.read() == SOURCE

entrants, rules = [bot.name, "greedy", "random"], models.RuleOptions(target_score=50)
request = models.NewTournament(name="First cup", entrants=entrants, games_per_match=10, rules=rules)
assert forecast_tournament.sync(client=client, body=request).games == 30
cup = create_tournament.sync(client=client, body=request)
assert (cup.rules.target_score, cup.rules.effects["8"].wild) == (50, True)

standings = get_standings.sync(cup.id, client=client, wait=60)
assert (standings.final, [row.games for row in standings.items]) == (True, [20, 20, 20])

assert len(export_standings.sync(cup.id, client=client).splitlines()) == 4
assert len(export_rounds.sync(cup.id, client=client).splitlines()) > 60
assert "generated" in get_gradebook.sync(cup.id, client=client)
games = [json.loads(line) for line in export_games.sync(cup.id, client=client).payload]
assert len(games) == 30
assert get_replay.sync(games[0]["id"], client=client).to_dict() == games[0]
sources = zipfile.ZipFile(get_sources.sync(cup.id, client=client).payload)
assert [sources.read(name) for name in sources.namelist()] == [SOURCE]
