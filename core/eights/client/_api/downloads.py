"""A tournament's files."""

from collections.abc import Iterator
from typing import Literal

from eights.client._base import BaseClient
from eights.client._wire import route

Download = Literal["standings", "rounds", "games", "gradebook", "sources"]

_FILES = {
    "rounds": "rounds.csv",
    "games": "games.jsonl",
    "gradebook": "gradebook.csv",
    "sources": "sources.zip",
}


class DownloadMethods(BaseClient):
    def download(self, tournament: str, what: Download) -> Iterator[bytes]:
        """A file in chunks: games as JSON Lines, sources as a zip, and the others as CSV."""
        if what == "standings":
            return self._transport.stream(route("tournaments", tournament, "standings", format="csv"))
        return self._transport.stream(route("tournaments", tournament, _FILES[what]))
