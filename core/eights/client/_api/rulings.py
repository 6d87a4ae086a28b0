"""Disqualifications and redeals."""

from dataclasses import dataclass

from eights.client._api.bots import BotVersion
from eights.client._api.tournaments import Tournament
from eights.client._base import BaseClient
from eights.client._wire import json_body, route


@dataclass(frozen=True)
class Ruling(BotVersion):
    """Why an entrant was excluded, disqualified or made to play again."""

    reason: str


class RulingMethods(BaseClient):
    def disqualify(self, tournament: str, bot: str, reason: str) -> Tournament:
        """Stop counting an entrant's matches, for its opponents too. The reason is shown. For admins."""
        body = json_body({"bot": bot, "reason": reason})
        return self._post(Tournament, route("tournaments", tournament, "disqualifications"), body)

    def reinstate(self, tournament: str, bot: str) -> None:
        """Undo a disqualification. For admins."""
        self._delete(route("tournaments", tournament, "disqualifications", bot))

    def redeal(self, tournament: str, bot: str, reason: str) -> Tournament:
        """Have an entrant's matches played again on new deals. The reason is shown. For admins."""
        body = json_body({"bot": bot, "reason": reason})
        return self._post(Tournament, route("tournaments", tournament, "redeals"), body)
