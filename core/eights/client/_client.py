"""The client, which has the methods of every subject in `_api`."""

from typing import Any, Self

from eights.client._api.appearances import AppearanceMethods
from eights.client._api.bots import BotMethods
from eights.client._api.connecting import ConnectingMethods
from eights.client._api.downloads import DownloadMethods
from eights.client._api.games import GameMethods
from eights.client._api.groups import GroupMethods
from eights.client._api.knockouts import KnockoutMethods
from eights.client._api.ladders import LadderMethods
from eights.client._api.marks import MarkMethods
from eights.client._api.practice import PracticeMethods
from eights.client._api.rosters import RosterMethods
from eights.client._api.rulings import RulingMethods
from eights.client._api.standings import StandingsMethods
from eights.client._api.thinking import ThinkingMethods
from eights.client._api.tournaments import TournamentMethods
from eights.client._api.users import UserMethods
from eights.client._api.webhooks import WebhookMethods
from eights.client._api.workers import WorkerMethods
from eights.client._login import current_login
from eights.client._transport import Transport
from eights.client._wire import json_body


class Client(
    UserMethods,
    GroupMethods,
    RosterMethods,
    MarkMethods,
    ConnectingMethods,
    BotMethods,
    TournamentMethods,
    LadderMethods,
    KnockoutMethods,
    RulingMethods,
    StandingsMethods,
    ThinkingMethods,
    AppearanceMethods,
    GameMethods,
    DownloadMethods,
    PracticeMethods,
    WorkerMethods,
    WebhookMethods,
):
    """One server, as the user whose token is given, or as nobody. Thread-safe, and a context manager.

    Methods raise ApiError when the server refuses, and Unreachable when it doesn't answer. A server that is
    busy or restarting is tried again for `patience` seconds, where a repeat can do no harm.

    `wait` is how many seconds to wait for an admission or an end, and may be `math.inf`. When they are up,
    the result is the present state. Wherever a bot is named, `mine@2` is its version 2. Lists are iterators
    that fetch a page at a time.
    """

    def __init__(self, url: str, token: str | None = None, *, patience: float = 30.0) -> None:
        self._transport = Transport(url, token, patience)

    @classmethod
    def from_environment(cls, url: str | None = None) -> Self:
        """The client that the `eights` command uses: by EIGHTS_URL and EIGHTS_TOKEN, else the saved login."""
        login = current_login(url)
        return cls(login.url, login.token)

    @property
    def url(self) -> str:
        """The server's URL, with no slash at its end."""
        return self._transport.url

    def close(self) -> None:
        """Close the connections that are kept for reuse."""
        self._transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def request(self, method: str, path: str, body: dict[str, Any] | None = None) -> Any:
        """Call any route, and give its JSON: `client.request("GET", "/v1/rulesets/pesten")`."""
        return self._transport.call(method, path, None if body is None else json_body(body))
