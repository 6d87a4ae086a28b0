"""Class lists, and the sign-in links that follow."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypedDict, Unpack

from eights.client._api.users import Credentials, Enrolment
from eights.client._base import BaseClient
from eights.client._decoding import Record
from eights.client._wire import Body, form_body, json_body, route, without_none


class ReadingOptions(TypedDict, total=False):
    """How to read a spreadsheet. `columns` has headings, as in `{"team": "Gruppen"}`, or "" for none."""

    encoding: str | None
    sheet: str | None
    columns: Mapping[str, str]


@dataclass(frozen=True)
class SkippedRow(Record):
    """A spreadsheet's row that was left alone. `text` is whom or what it names."""

    row: int
    text: str
    reason: str


@dataclass(frozen=True)
class RosterPreview(Record):
    """What an import would do. `missing` are students who are here but not in the file, and would stay."""

    items: tuple[Enrolment, ...]
    added: tuple[str, ...]
    changed: tuple[str, ...]
    skipped: tuple[SkippedRow, ...]
    missing: tuple[str, ...]
    columns: dict[str, str]
    headings: tuple[str, ...]
    encoding: str | None


@dataclass(frozen=True)
class SignInLink(Record):
    """`status` is issued (with its `link`), mailed, waiting (ask again) or refused (with a `reason`)."""

    name: str
    email: str | None
    status: str
    link: str | None = field(repr=False)
    reason: str | None


@dataclass(frozen=True)
class _Enrolments(Record):
    items: tuple[Enrolment, ...]


@dataclass(frozen=True)
class _Links(Record):
    items: tuple[SignInLink, ...]


class RosterMethods(BaseClient):
    def import_roster(
        self,
        content: bytes,
        *,
        renew_tokens: bool = False,
        group: str | None = None,
        **reading: Unpack[ReadingOptions],
    ) -> list[Enrolment]:
        """Add everyone in a CSV or .xlsx file, or nobody. For admins, and for the staff of a `group`."""
        path = _roster_path(group, reading, format="json", renew_tokens=renew_tokens)
        return list(self._post(_Enrolments, path, _upload(content)).items)

    def import_roster_csv(
        self,
        content: bytes,
        *,
        renew_tokens: bool = False,
        group: str | None = None,
        **reading: Unpack[ReadingOptions],
    ) -> bytes:
        """As `import_roster`, but gives the CSV of tokens to hand out."""
        path = _roster_path(group, reading, format="csv", renew_tokens=renew_tokens)
        return self._transport.send("POST", path, _upload(content)).data

    def preview_roster(
        self,
        content: bytes,
        *,
        renew_tokens: bool = False,
        group: str | None = None,
        **reading: Unpack[ReadingOptions],
    ) -> RosterPreview:
        """A dry run of `import_roster`."""
        path = _roster_path(group, reading, dry_run=True, renew_tokens=renew_tokens)
        return self._post(RosterPreview, path, _upload(content))

    def sign_in_links(
        self, names: Sequence[str] | None = None, *, group: str | None = None, mail: bool = False
    ) -> list[SignInLink]:
        """One-time links for those named, or else for a group's members who have not signed in.

        With `mail` the server sends them, to nobody twice unless they are named.
        """
        return list(self._post(_Links, *_links_request(names, group, mail, "json")).items)

    def sign_in_links_csv(self, names: Sequence[str] | None = None, *, group: str | None = None) -> bytes:
        """As `sign_in_links`, but gives a CSV for a mail merge."""
        return self._transport.send("POST", *_links_request(names, group, False, "csv")).data

    def request_link(self, email: str) -> None:
        """Have a new link mailed to you. The answer doesn't tell whether the email is known."""
        self._transport.call("POST", route("links", "request"), json_body({"email": email}))

    def use_link(self, code: str) -> Credentials:
        """Use up the link that has this `code`, and get a new token. Make a new client with it."""
        return self._post(Credentials, route("links", "use"), json_body({"code": code}))


def reading_query(reading: ReadingOptions) -> dict[str, object]:
    columns = {f"{kind}_column": heading for kind, heading in reading.get("columns", {}).items()}
    return {"encoding": reading.get("encoding"), "sheet": reading.get("sheet"), **columns}


def _upload(content: bytes) -> Body:
    return form_body(("roster.csv", content), {})


def _roster_path(group: str | None, reading: ReadingOptions, **query: object) -> str:
    owner = ("users",) if group is None else ("groups", group)
    return route(*owner, "roster", **query, **reading_query(reading))


def _links_request(
    names: Sequence[str] | None, group: str | None, mail: bool, format: str
) -> tuple[str, Body]:
    if group is None:
        return route("links", format=format), json_body(without_none(users=names, mail=mail))
    return route("groups", group, "links", format=format), json_body(without_none(members=names, mail=mail))
