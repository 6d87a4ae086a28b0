"""A typed client for an Eights server. docs/client.md is the guide.

with Client("http://127.0.0.1:8808", token) as client:
    client.submit_file("mine", "bot.py")
    cup = client.schedule("Spring cup", ["mine", "greedy"], games_per_match=1000)
    for row in client.standings(cup.id, wait=60).items:
        print(row.rank, row.bot, row.win_rate)
"""

from eights.client._api.appearances import Appearance
from eights.client._api.bots import Bot, BotVersion, LogEntry, OpenEntry
from eights.client._api.connecting import MoveRequest, Occasion
from eights.client._api.games import Fault, Forfeit, GameResult, Match, Replay, ReplayRound, RoundResult
from eights.client._api.groups import Group, Member, Team
from eights.client._api.knockouts import Bracket, Pairing, Seeded, Stage
from eights.client._api.ladders import Comparison, HistoryRow
from eights.client._api.marks import Extension, FilledExport
from eights.client._api.practice import Hint, Opponent, PracticeForfeit, PracticeGame
from eights.client._api.rosters import ReadingOptions, RosterPreview, SignInLink, SkippedRow
from eights.client._api.rulings import Ruling
from eights.client._api.standings import (
    CatchingUp,
    CrosstableRow,
    FirstPlace,
    HeadToHead,
    Standing,
    Standings,
    Verdict,
)
from eights.client._api.thinking import ThinkingTime
from eights.client._api.tournaments import (
    Entrant,
    Forecast,
    Progress,
    Tournament,
    TournamentOptions,
    Workload,
)
from eights.client._api.users import Account, Credentials, Enrolment, Invite, InviteStatus, Membership, User
from eights.client._api.webhooks import Webhook
from eights.client._api.workers import Attempt, Worker
from eights.client._client import Client
from eights.client._errors import ApiError, ClientError, Unreachable

__all__ = [
    "Account",
    "ApiError",
    "Appearance",
    "Attempt",
    "Bot",
    "BotVersion",
    "Bracket",
    "CatchingUp",
    "Client",
    "ClientError",
    "Comparison",
    "Credentials",
    "CrosstableRow",
    "Enrolment",
    "Entrant",
    "Extension",
    "Fault",
    "FilledExport",
    "FirstPlace",
    "Forecast",
    "Forfeit",
    "GameResult",
    "Group",
    "HeadToHead",
    "Hint",
    "HistoryRow",
    "Invite",
    "InviteStatus",
    "LogEntry",
    "Match",
    "Member",
    "Membership",
    "MoveRequest",
    "Occasion",
    "OpenEntry",
    "Opponent",
    "Pairing",
    "PracticeForfeit",
    "PracticeGame",
    "Progress",
    "ReadingOptions",
    "Replay",
    "ReplayRound",
    "RosterPreview",
    "RoundResult",
    "Ruling",
    "Seeded",
    "SignInLink",
    "SkippedRow",
    "Stage",
    "Standing",
    "Standings",
    "Team",
    "ThinkingTime",
    "Tournament",
    "TournamentOptions",
    "Unreachable",
    "User",
    "Verdict",
    "Webhook",
    "Worker",
    "Workload",
]
