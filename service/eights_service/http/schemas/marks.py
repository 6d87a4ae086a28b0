"""Filling a course system's export with marks, and what staff grant one student."""

from base64 import b64encode
from typing import Any

from marshmallow import fields

from eights_service.http.schemas.fields import Boolean, Choice, Integer, Schema, Text, Time
from eights_service.http.schemas.rosters import ReadingSchema, SkippedRowSchema, names_field


class FillOptionsSchema(ReadingSchema):
    column = Text(
        "The heading of the column to fill, or the assignment's name in it.",
        min_length=1,
        max_length=500,
        required=True,
    )
    decimal_mark = Choice((".", ","), "By default that of the file's own numbers, or else a point.")


class _Base64(Text):
    def _serialize(self, value: Any, attr: str | None, obj: Any, **kwargs: Any) -> str:
        return b64encode(value).decode()


class FilledExportSchema(Schema):
    column = Text("The heading of the column that was filled.", required=True)
    filled = Integer("How many rows got a score.", required=True)
    unmatched = fields.List(
        fields.Nested(SkippedRowSchema),
        required=True,
        metadata={"description": "The rows of people whose cell was left as it was."},
    )
    missing = names_field("The students who were matched to no row.")
    media_type = Text(attribute="mimetype", required=True)
    file = _Base64("The filled file, in base64.", attribute="content", required=True)


def _student(**options: Any) -> Text:
    return Text("A student's name.", min_length=1, max_length=500, **options)


class NewExtensionSchema(Schema):
    student = _student()
    team = Text("A team's name, in place of a student's.", min_length=1, max_length=500)
    deadline = Time(required=True)


class ExtensionSchema(Schema):
    student = _student(attribute="name", required=True)
    team = Text(required=True, allow_none=True)
    deadline = Time(required=True)
    closed = Boolean("Whether it has passed, and their entry is pinned.", required=True)


class ExtensionsSchema(Schema):
    items = fields.List(fields.Nested(ExtensionSchema), required=True)


class ReleaseSchema(Schema):
    student = _student(attribute="name", required=True)


class ReleasesSchema(Schema):
    items = fields.List(fields.Nested(ReleaseSchema), required=True)
