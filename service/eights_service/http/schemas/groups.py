"""Groups, their members and their teams, as they are sent and shown."""

from typing import Any

from marshmallow import fields

from eights_service.http.schemas.fields import Boolean, Choice, Integer, Schema, Text, Time
from eights_service.http.schemas.rosters import names_field
from eights_service.http.schemas.users import IdsSchema, email_field, name_field
from eights_service.model.names import MAX_TEAM_NAME, MAX_USER_NAME, clean_team_name
from eights_service.model.users import GROUP_ROLES


def _title(description: str | None = None, **options: Any) -> Text:
    return Text(description, min_length=1, max_length=MAX_TEAM_NAME, clean=clean_team_name, **options)


def members_field(description: str, **options: Any) -> fields.List[str]:
    return fields.List(
        Text(min_length=1, max_length=2 * MAX_USER_NAME), metadata={"description": description}, **options
    )


class _GroupSettings(Schema):
    team_size = Integer("The most students in a team. Null for no limit.", min=1, max=1000, allow_none=True)
    students_form_teams = Boolean("Whether students make, join and leave teams. It needs a `team_size`.")


class NewGroupSchema(_GroupSettings):
    name = _title(required=True)


class GroupChangeSchema(_GroupSettings):
    name = _title()
    archived = Boolean("An archived group keeps its results, and takes no members, tournaments or entries.")


class GroupSchema(Schema):
    id = Text(required=True)
    name = Text(required=True)
    team_size = Integer(required=True, allow_none=True)
    students_form_teams = Boolean(required=True)
    archived = Boolean(required=True)
    students = Integer(required=True)
    staff = Integer(required=True)
    created_at = Time(required=True)


class _MemberFields(Schema):
    email = email_field(allow_none=True)
    ids = fields.Nested(IdsSchema)
    role = Choice(GROUP_ROLES)
    team = _title("A team's name. A new name makes a new team.", allow_none=True)


class NewMemberSchema(_MemberFields):
    name = name_field("Someone who has an account is found by id or email.", required=True)


class MemberChangeSchema(_MemberFields):
    name = name_field()
    past_marks = Boolean("Also give them their team's marks in tournaments whose entries have closed.")


class MemberSchema(Schema):
    name = Text(required=True)
    email = Text(required=True, allow_none=True)
    role = Choice(GROUP_ROLES, required=True)
    team = Text(required=True, allow_none=True)
    ids = fields.Nested(IdsSchema, required=True)
    display_name = Text("What classmates see.", required=True)
    signed_in = Boolean("Whether they have used a link or the pages, or submitted a bot.", required=True)
    link_mailed_at = Time(required=True, allow_none=True)


class NewTeamSchema(Schema):
    name = _title("Classmates see it.", required=True)
    names = members_field("For staff: its students' names.", data_key="members")


class TeamChangeSchema(Schema):
    name = _title()
    names = members_field("Replaces its students.", data_key="members")


class TeamCodeSchema(Schema):
    code = Text("From one of its members.", max_length=100, required=True)


class TeamSchema(Schema):
    id = Text(required=True)
    name = Text(required=True)
    members = names_field("By name for staff, and by display name for students.")
    code = Text("With which a student joins it. For its members and staff.", required=True, allow_none=True)


class GroupLinksSchema(Schema):
    names = members_field("Without it, all who have not signed in, nor been mailed.", data_key="members")
    mail = Boolean("Mail the links rather than show them. By default, whenever the server can.")


class UserLinksSchema(Schema):
    names = members_field("Their names.", data_key="users", required=True)
    mail = Boolean("Mail the links rather than show them.", load_default=False)
