"""Groups, their members and their teams."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, TypedDict, Unpack

from eights.client._api.users import Account, Enrolment
from eights.client._base import BaseClient
from eights.client._decoding import Record
from eights.client._wire import json_body, route, without_none


@dataclass(frozen=True)
class Group(Record):
    """One run of a course. `students` and `staff` count its members."""

    id: str
    name: str
    team_size: int | None
    students_form_teams: bool
    archived: bool
    students: int
    staff: int
    created_at: datetime


@dataclass(frozen=True)
class Member(Record):
    """Someone in a group. `role` is student or staff, and `display_name` is what classmates see."""

    name: str
    email: str | None
    role: str
    team: str | None
    ids: dict[str, str]
    display_name: str
    signed_in: bool
    link_mailed_at: datetime | None


@dataclass(frozen=True)
class Team(Record):
    """Students who share a bot and a mark. `code` joins it, and is shown only to its members and staff."""

    id: str
    name: str
    members: tuple[str, ...]
    code: str | None = field(repr=False)


class _TeamRules(TypedDict, total=False):
    team_size: int | None
    students_form_teams: bool


class _GroupChanges(_TeamRules, total=False):
    name: str
    archived: bool


class _MemberDetails(TypedDict, total=False):
    email: str | None
    ids: Mapping[str, str]
    role: Literal["student", "staff"]
    team: str | None


class _MemberChanges(_MemberDetails, total=False):
    name: str
    past_marks: bool


class GroupMethods(BaseClient):
    def create_group(self, name: str, **rules: Unpack[_TeamRules]) -> Group:
        """Make a group, with a `team_size` and `students_form_teams` if wanted. For admins."""
        return self._post(Group, route("groups"), json_body({"name": name, **rules}))

    def group(self, id: str) -> Group:
        """One group, for its members and admins."""
        return self._get(Group, route("groups", id))

    def groups(self) -> Iterator[Group]:
        """Your groups, or as an admin all, newest first."""
        return self._list(Group, route("groups"))

    def change_group(self, group: str, **changes: Unpack[_GroupChanges]) -> Group:
        """Takes `name`, `team_size`, `students_form_teams` and `archived`. For its staff."""
        return self._patch(Group, route("groups", group), json_body(changes))

    def join_group(self, code: str) -> Account:
        """Become a student of the group that an invite code leads into, keeping your account."""
        return self._post(Account, route("me", "groups"), json_body({"code": code}))

    def member(self, group: str, name: str) -> Member:
        """One member. For staff."""
        return self._get(Member, route("groups", group, "members", name))

    def members(self, group: str) -> Iterator[Member]:
        """The members, by name. For staff."""
        return self._list(Member, route("groups", group, "members"))

    def add_member(self, group: str, name: str, **details: Unpack[_MemberDetails]) -> Enrolment:
        """Add one person as a roster would, with their `email`, `ids`, `role` and `team`. For staff."""
        return self._post(Enrolment, route("groups", group, "members"), json_body({"name": name, **details}))

    def change_member(self, group: str, member: str, **changes: Unpack[_MemberChanges]) -> Member:
        """Takes what `add_member` does. `past_marks` gives them their team's earlier marks. For staff."""
        return self._patch(Member, route("groups", group, "members", member), json_body(changes))

    def drop_member(self, group: str, name: str) -> None:
        """Take someone out. Their account and results stay. For staff."""
        self._delete(route("groups", group, "members", name))

    def team(self, group: str, id: str) -> Team:
        """One team."""
        return self._get(Team, route("groups", group, "teams", id))

    def teams(self, group: str) -> Iterator[Team]:
        """The teams, by name."""
        return self._list(Team, route("groups", group, "teams"))

    def create_team(self, group: str, name: str, members: Sequence[str] | None = None) -> Team:
        """Staff name its members. A student is its first, and the others join by its code."""
        body = json_body(without_none(name=name, members=members))
        return self._post(Team, route("groups", group, "teams"), body)

    def change_team(
        self, group: str, team: str, *, name: str | None = None, members: Sequence[str] | None = None
    ) -> Team:
        """Rename a team, or replace its members. For staff."""
        body = json_body(without_none(name=name, members=members))
        return self._patch(Team, route("groups", group, "teams", team), body)

    def delete_team(self, group: str, team: str) -> None:
        """Break a team up. Past marks stand. For staff."""
        self._delete(route("groups", group, "teams", team))

    def join_team(self, group: str, code: str) -> Team:
        """Join the team that has this code."""
        return self._post(Team, route("groups", group, "my-team"), json_body({"code": code}))

    def leave_team(self, group: str) -> None:
        """Leave your team, which keeps its bots and its entries."""
        self._delete(route("groups", group, "my-team"))
