"""A typed client for an Eights server. docs/client.md is the guide.

with Client("http://127.0.0.1:8808", token) as client:
    client.submit_file("mine", "bot.py")
    cup = client.schedule("Spring cup", ["mine", "greedy"], games_per_match=1000)
    for row in client.standings(cup.id, wait=60).items:
        print(row.rank, row.bot, row.win_rate)
"""

from eights.client._client import Client
from eights.client._errors import ApiError, ClientError, Unreachable
from eights.client._records import (
    Bot,
    BotVersion,
    Credentials,
    Enrolment,
    Entrant,
    Forecast,
    Invite,
    LogEntry,
    Match,
    Progress,
    Ruling,
    Tournament,
    TournamentOptions,
    User,
    Workload,
)
from eights.client._results import (
    CrosstableRow,
    Fault,
    FirstPlace,
    Forfeit,
    GameResult,
    HeadToHead,
    Replay,
    ReplayRound,
    RoundResult,
    Standing,
    Standings,
    Verdict,
)

__all__ = [
    "ApiError",
    "Bot",
    "BotVersion",
    "Client",
    "ClientError",
    "Credentials",
    "CrosstableRow",
    "Enrolment",
    "Entrant",
    "Fault",
    "FirstPlace",
    "Forecast",
    "Forfeit",
    "GameResult",
    "HeadToHead",
    "Invite",
    "LogEntry",
    "Match",
    "Progress",
    "Replay",
    "ReplayRound",
    "RoundResult",
    "Ruling",
    "Standing",
    "Standings",
    "Tournament",
    "TournamentOptions",
    "Unreachable",
    "User",
    "Verdict",
    "Workload",
]
