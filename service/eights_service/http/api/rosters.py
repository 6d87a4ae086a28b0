"""Routes for importing class lists, and for the sign-in links that follow."""

from collections.abc import Sequence
from typing import Any

from flask import Response, request

from eights_service.http.api.plumbing import Access, Blueprint
from eights_service.http.api.plumbing.downloads import download
from eights_service.http.links import absolute_url
from eights_service.http.schemas.fields import Choice, Schema
from eights_service.http.schemas.groups import GroupLinksSchema, UserLinksSchema
from eights_service.http.schemas.rosters import RosterOptionsSchema, RosterSchema
from eights_service.http.schemas.users import (
    CredentialsSchema,
    LinkCodeSchema,
    LinkRequestSchema,
    LinksSchema,
)
from eights_service.model.users import User
from eights_service.operations.accounts import links, rosters
from eights_service.operations.accounts.rosters import RosterImport
from eights_service.operations.accounts.users import Credentials
from eights_service.operations.context import Context
from eights_service.operations.groups import rosters as group_rosters
from eights_service.sheets import spreadsheets, workbooks

blueprint = Blueprint("rosters", "Class lists, and one-time sign-in links.")

_ROSTER: dict[str, Any] = {
    "file": [spreadsheets.MIMETYPE, workbooks.MIMETYPE],
    "example": "name,email\nFirst Student,first@example.edu\n",
    "answer": RosterSchema,
    "media": [spreadsheets.MIMETYPE],
}


class RosterQuery(RosterOptionsSchema):
    format = Choice(["csv", "json"], "CSV, unless this, the `Accept` header or a dry run asks for JSON.")


class LinksQuery(Schema):
    format = Choice(["json", "csv"], load_default="json")


@blueprint.post("/v1/users/roster", Access.ADMIN, query=RosterQuery, **_ROSTER)
def import_roster(
    ctx: Context, user: User, content: bytes, format: str | None = None, **given: Any
) -> object:
    """Import a roster, and get a token for each new person

    The file is CSV or `.xlsx`, as a course system exports it, or with a header that has `name`. It is all or
    nothing, and an error names its row. Importing it again adds nobody twice.
    """
    return _imported(rosters.import_roster(ctx, user, content, **given), format, in_group=False)


@blueprint.post("/v1/groups/<id>/roster", Access.USER, query=RosterQuery, problems=[409], **_ROSTER)
def import_group_roster(
    ctx: Context, user: User, id: str, content: bytes, format: str | None = None, **given: Any
) -> object:
    """Import a group's roster

    For its staff, and as `/v1/users/roster`. New people are hidden from those outside the group.
    """
    return _imported(group_rosters.import_roster(ctx, user, id, content, **given), format, in_group=True)


@blueprint.post(
    "/v1/groups/<id>/links",
    Access.USER,
    query=LinksQuery,
    body=GroupLinksSchema,
    answer=LinksSchema,
    media=[spreadsheets.MIMETYPE],
    problems=[409],
)
def make_group_links(ctx: Context, user: User, id: str, body: dict[str, Any], format: str) -> object:
    """Mail or download sign-in links for a group's members

    For its staff, who are shown no link of an account that has rights outside their groups.
    """
    return _links(ctx, user, id, body.get("names"), body.get("mail", bool(ctx.settings.smtp_url)), format)


@blueprint.post(
    "/v1/links",
    Access.ADMIN,
    query=LinksQuery,
    body=UserLinksSchema,
    example={"users": ["admin"]},
    answer=LinksSchema,
    media=[spreadsheets.MIMETYPE],
    problems=[404, 409],
)
def make_links(ctx: Context, user: User, body: dict[str, Any], format: str) -> object:
    """Mail or download sign-in links for any users"""
    return _links(ctx, user, None, body["names"], body["mail"], format)


@blueprint.post("/v1/links/request", Access.OPEN, body=LinkRequestSchema, status=204, problems=[409])
def request_link(ctx: Context, user: None, body: dict[str, Any]) -> None:
    """Have a new sign-in link mailed to you

    The answer is the same whether or not an account has this email.
    """
    links.request_link(ctx, **body)


@blueprint.post("/v1/links/use", Access.OPEN, body=LinkCodeSchema, answer=CredentialsSchema, problems=[403])
def use_link(ctx: Context, user: None, body: dict[str, Any]) -> Credentials:
    """Use up a sign-in link, and get a new token"""
    return links.use_link(ctx, **body)


def _imported(done: RosterImport, format: str | None, *, in_group: bool) -> object:
    wants_json = done.dry_run or request.accept_mimetypes.best == "application/json"
    if format == "json" or (format is None and wants_json):
        return done
    return download(rosters.tokens_csv(done, in_group=in_group), spreadsheets.MIMETYPE, "tokens.csv")


def _links(
    ctx: Context, user: User, group_id: str | None, names: Sequence[str] | None, mail: bool, format: str
) -> Response | dict[str, Any]:
    if mail:
        made = links.mail_links(ctx, user, group_id, names)
    else:
        made = links.issue_links(ctx, user, absolute_url(), group_id, names)
    if format == "csv":
        return download(links.links_csv(made), spreadsheets.MIMETYPE, "links.csv")
    return {"items": made}
