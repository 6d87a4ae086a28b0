"""Routes for marking a tournament."""

from typing import Any

from flask import Response

from eights_service.http.api.plumbing import Access, Blueprint
from eights_service.http.api.plumbing.downloads import download
from eights_service.http.schemas.fields import Choice
from eights_service.http.schemas.marks import (
    ExtensionsSchema,
    FilledExportSchema,
    FillOptionsSchema,
    NewExtensionSchema,
    ReleaseSchema,
    ReleasesSchema,
)
from eights_service.model.users import User
from eights_service.operations.context import Context
from eights_service.operations.results import marking, sources
from eights_service.operations.tournaments import extensions
from eights_service.sheets import spreadsheets, workbooks

blueprint = Blueprint("marks", "For admins, and for the staff of a tournament's group.")

ONE = "/v1/tournaments/<id>"

_FILES = [spreadsheets.MIMETYPE, workbooks.MIMETYPE]
_MOST_ROWS_IN_A_HEADER = 200


class FillQuery(FillOptionsSchema):
    format = Choice(["file", "json"], "JSON has the whole report, with the file in it.", load_default="file")


@blueprint.get(f"{ONE}/gradebook.csv", Access.USER, media=[spreadsheets.MIMETYPE])
def get_gradebook(ctx: Context, user: User, id: str) -> Response:
    """Download the marks: a row for each student, entered or not"""
    return download(marking.gradebook_csv(ctx, user, id), spreadsheets.MIMETYPE, f"{id}-gradebook.csv")


@blueprint.post(
    f"{ONE}/gradebook",
    Access.USER,
    query=FillQuery,
    file=_FILES,
    example="Email,Lab 3\nfirst@example.edu,\n",
    answer=FilledExportSchema,
    media=_FILES,
    problems=[409],
)
def fill_gradebook(ctx: Context, user: User, id: str, content: bytes, format: str, **given: Any) -> object:
    """Fill a course system's export with the scores

    The answer is the same file, with only `column` changed. A row in doubt is left as it was. The header
    `Eights-Unmatched` counts those, `Eights-Unmatched-Rows` numbers the first 200, and `Eights-Missing`
    counts the students who have no row.
    """
    filled = marking.fill_marks(ctx, user, id, content, **given)
    if format == "json":
        return filled
    answer = download(iter([filled.content]), filled.mimetype, f"{id}-marks.{filled.suffix}")
    answer.content_type = filled.content_type
    answer.headers["Eights-Filled"] = str(filled.filled)
    answer.headers["Eights-Missing"] = str(len(filled.missing))
    answer.headers["Eights-Unmatched"] = str(len(filled.unmatched))
    if rows := filled.unmatched[:_MOST_ROWS_IN_A_HEADER]:
        answer.headers["Eights-Unmatched-Rows"] = ", ".join(str(each.row) for each in rows)
    return answer


@blueprint.get(f"{ONE}/sources.zip", Access.USER, media=[sources.ZIP], problems=[409])
def get_sources(ctx: Context, user: User, id: str) -> Response:
    """Download the pinned sources, a folder for each entrant"""
    return download(sources.sources_zip(ctx, user, id), sources.ZIP, f"{id}-sources.zip")


@blueprint.get(f"{ONE}/extensions", Access.USER, answer=ExtensionsSchema)
def list_extensions(ctx: Context, user: User, id: str) -> object:
    """List the extensions, or as a student your own"""
    return {"items": extensions.list_extensions(ctx, user, id)}


@blueprint.post(
    f"{ONE}/extensions", Access.USER, body=NewExtensionSchema, answer=ExtensionsSchema, problems=[409]
)
def grant_extension(ctx: Context, user: User, id: str, body: dict[str, Any]) -> object:
    """Give a student or a team a later deadline in a gauntlet

    Their entry plays by itself then, and is not `late`. Until then the tournament is `running`, and shows
    students no game, log, fault or seed.
    """
    return {"items": extensions.grant_extension(ctx, user, id, **body)}


@blueprint.delete(f"{ONE}/extensions/<user_name:name>", Access.USER, status=204, problems=[409])
def withdraw_extension(ctx: Context, user: User, id: str, name: str) -> None:
    """Withdraw a student's extension, and their team's"""
    extensions.withdraw_extension(ctx, user, id, name)


@blueprint.get(f"{ONE}/releases", Access.USER, answer=ReleasesSchema)
def list_releases(ctx: Context, user: User, id: str) -> object:
    """List the students who may see their own games, or as a student yourself"""
    return {"items": extensions.list_releases(ctx, user, id)}


@blueprint.post(f"{ONE}/releases", Access.USER, body=ReleaseSchema, answer=ReleaseSchema)
def release_games(ctx: Context, user: User, id: str, body: dict[str, Any]) -> object:
    """Let a student see their own games in a private tournament

    They get their entry's matches, games and replays, once no extension is running.
    """
    return extensions.set_released(ctx, user, id, body["name"], released=True)


@blueprint.delete(f"{ONE}/releases/<user_name:name>", Access.USER, status=204, problems=[422])
def withhold_games(ctx: Context, user: User, id: str, name: str) -> None:
    """Take back the release of a student's games"""
    extensions.set_released(ctx, user, id, name, released=False)
