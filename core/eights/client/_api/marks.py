"""Marks for a course system, extensions, and releasing a student's games."""

from base64 import b64decode
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, Unpack

from eights.client._api.rosters import ReadingOptions, SkippedRow, reading_query
from eights.client._base import BaseClient
from eights.client._decoding import Record
from eights.client._wire import form_body, json_body, route, without_none


@dataclass(frozen=True)
class FilledExport(Record):
    """`filled` rows got a score in `column`, and the `unmatched` none. `missing` students have no row."""

    column: str
    filled: int
    unmatched: tuple[SkippedRow, ...]
    missing: tuple[str, ...]
    media_type: str

    @property
    def content(self) -> bytes:
        """The file, ready to be imported where it came from."""
        return b64decode(self.json["file"])


@dataclass(frozen=True)
class Extension(Record):
    """A student's own deadline. It is `closed` once it has passed and their entry is pinned."""

    student: str
    team: str | None
    deadline: datetime
    closed: bool


@dataclass(frozen=True)
class _Extensions(Record):
    items: tuple[Extension, ...]


@dataclass(frozen=True)
class _Release(Record):
    student: str


@dataclass(frozen=True)
class _Releases(Record):
    items: tuple[_Release, ...]


class MarkMethods(BaseClient):
    def fill_gradebook(
        self,
        tournament: str,
        content: bytes,
        column: str,
        *,
        decimal_mark: Literal[".", ","] | None = None,
        **reading: Unpack[ReadingOptions],
    ) -> FilledExport:
        """Put the scores into one column of a course system's own export. For staff."""
        query = {"format": "json", "column": column, "decimal_mark": decimal_mark, **reading_query(reading)}
        path = route("tournaments", tournament, "gradebook", **query)
        return self._post(FilledExport, path, form_body(("export.csv", content), {}))

    def extensions(self, tournament: str) -> list[Extension]:
        """Everyone's, or as a student your own."""
        return list(self._get(_Extensions, route("tournaments", tournament, "extensions")).items)

    def grant_extension(
        self, tournament: str, deadline: datetime, *, student: str | None = None, team: str | None = None
    ) -> list[Extension]:
        """Give a student and their team, or a team, a later deadline in a gauntlet. For staff."""
        body = json_body(without_none(deadline=deadline, student=student, team=team))
        return list(self._post(_Extensions, route("tournaments", tournament, "extensions"), body).items)

    def withdraw_extension(self, tournament: str, student: str) -> None:
        """The tournament's deadline holds again, for their team too. For staff."""
        self._delete(route("tournaments", tournament, "extensions", student))

    def releases(self, tournament: str) -> list[str]:
        """The names of the students who may see their own games."""
        found = self._get(_Releases, route("tournaments", tournament, "releases"))
        return [each.student for each in found.items]

    def release_games(self, tournament: str, student: str) -> None:
        """Let a student see their own games in a private tournament. For staff."""
        self._post(_Release, route("tournaments", tournament, "releases"), json_body({"student": student}))

    def withhold_games(self, tournament: str, student: str) -> None:
        """Undo `release_games`."""
        self._delete(route("tournaments", tournament, "releases", student))
