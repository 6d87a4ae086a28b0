"""What a request may say about a class list or an export, and what comes of an import."""

from typing import Any

from marshmallow import fields, post_load

from eights_service.http.schemas.fields import Boolean, Choice, Integer, Schema, Text
from eights_service.http.schemas.users import IdsSchema
from eights_service.model.users import GROUP_ROLES, ROLES
from eights_service.operations.accounts.rosters import CHANGES, OUTCOMES
from eights_service.sheets.encodings import clean_encoding
from eights_service.sheets.tables import COLUMNS, ReadingOptions

_Columns: Any = Schema.from_dict(
    {
        f"{column}_column": Text(
            f"The heading of the column with each person's {column.replace('_', ' ')}. Empty to read none.",
            max_length=500,
        )
        for column in COLUMNS
    }
)


class ReadingSchema(_Columns):  # type: ignore[misc]
    """Gathers its own fields as `options`, a ReadingOptions."""

    encoding = Text(
        "For text in a legacy code page, such as `windows-1250`.", max_length=50, clean=clean_encoding
    )
    sheet = Text("A workbook's sheet, if several list people.", max_length=100)

    @post_load
    def _gather(self, given: dict[str, Any], **_: Any) -> dict[str, Any]:
        columns = {each: given.pop(f"{each}_column").strip() for each in COLUMNS if f"{each}_column" in given}
        options = ReadingOptions(given.pop("encoding", None), given.pop("sheet", None), columns)
        return {**given, "options": options}


class RosterOptionsSchema(ReadingSchema):
    renew_tokens = Boolean(
        "Replace the tokens of the players listed, who must all be here already.", load_default=False
    )
    dry_run = Boolean("Show what would be done, and do nothing.", load_default=False)


def names_field(description: str) -> fields.List[str]:
    return fields.List(Text(), required=True, metadata={"description": description})


class EnrolmentSchema(Schema):
    name = Text("With (2) after it for a namesake.", required=True)
    email = Text(required=True, allow_none=True)
    role = Choice((*ROLES, *GROUP_ROLES), "On the server, or in the group.", required=True)
    status = Choice(OUTCOMES, "Of their account.", required=True)
    token = Text("Null for someone who keeps theirs, and in a dry run.", required=True, allow_none=True)
    row = Integer(required=True)
    ids = fields.Nested(IdsSchema, required=True)
    team = Text(required=True, allow_none=True)
    changes = fields.List(
        Choice(CHANGES), required=True, metadata={"description": "For someone who had an account."}
    )
    previous_name = Text("If the row renames their account.", required=True, allow_none=True)


class SkippedRowSchema(Schema):
    row = Integer("As a spreadsheet numbers it.", required=True)
    text = Text("Whom or what it names.", required=True)
    reason = Text(required=True)


class RosterSchema(Schema):
    """Writes a RosterImport."""

    items = fields.List(fields.Nested(EnrolmentSchema), required=True)
    dry_run = Boolean(required=True)
    added = names_field("Those who are new here.")
    changed = names_field("Those who had an account, and whose row changed something.")
    skipped = fields.List(fields.Nested(SkippedRowSchema), attribute="roster.skipped", required=True)
    missing = names_field("Students who are here but not on the list. They are left as they are.")
    columns = fields.Dict(
        Text(),
        Text(),
        attribute="roster.columns",
        required=True,
        metadata={"description": "The headings read."},
    )
    headings = fields.List(Text(), attribute="roster.headings", required=True)
    encoding = Text("Null for a workbook.", attribute="roster.encoding", required=True, allow_none=True)
