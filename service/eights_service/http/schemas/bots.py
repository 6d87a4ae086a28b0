"""Bots, their versions and their logs, as they are sent and shown."""

import re
from typing import Any

from marshmallow import ValidationError, fields, post_load, pre_load

from eights.arena.endpoints.addresses import MAX_URL_LENGTH
from eights.kinds import KINDS, PUBLIC_KINDS, UPLOADS
from eights_service.http.schemas.fields import Boolean, Choice, Integer, Schema, Text, Time
from eights_service.http.schemas.files import File, Upload
from eights_service.http.schemas.logs import log_link
from eights_service.model.names import MAX_BOT_NAME, clean_bot_name
from eights_service.operations.bots.catalog import STATUSES, Source
from eights_service.operations.bots.endpoints import (
    DEFAULT_BATCH_SIZE,
    DEFAULT_CONCURRENCY,
    MAX_BATCH_SIZE,
    MAX_CONCURRENCY,
    EndpointChange,
)
from eights_service.operations.bots.submitting import Submission

MAX_MOVE_TIME_MS = 60_000
_MAX_FILENAME = 100


class KindName(Choice):
    """Writes a version's kind by its public name."""

    def __init__(self, **options: Any) -> None:
        super().__init__(PUBLIC_KINDS, **options)

    def _serialize(self, value: Any, attr: str | None, obj: Any, **kwargs: Any) -> str:
        return KINDS[value].public_name


class _LanguageOfKind(Choice):
    def __init__(self, **options: Any) -> None:
        super().__init__(tuple(UPLOADS), "An upload's; null for any other bot.", **options)

    def _serialize(self, value: Any, attr: str | None, obj: Any, **kwargs: Any) -> str | None:
        return KINDS[value].language


class _Url(Text):
    """A bot that has turned to dialling in keeps its URL, for its earlier versions alone."""

    def _serialize(self, value: Any, attr: str | None, obj: Any, **kwargs: Any) -> str | None:
        return value if obj.connected is None else None


def _move_time(**options: Any) -> Integer:
    description = "The time that a slow bot needs for a move in admission."
    return Integer(description, min=1, max=MAX_MOVE_TIME_MS, **options)


class _EndpointFields(Schema):
    url = Text("An HTTP bot's address, called exactly as given.", max_length=MAX_URL_LENGTH)
    secret = Text(
        "Signs the requests (Standard Webhooks). A new bot without one is given one.", max_length=200
    )
    batch_size = Integer(
        f"The most turns in one request; {DEFAULT_BATCH_SIZE} for a new bot, "
        f"or {MAX_BATCH_SIZE} if it dials in.",
        min=1,
        max=MAX_BATCH_SIZE,
    )
    max_concurrency = Integer(
        f"The most requests open at once; {DEFAULT_CONCURRENCY} for a new bot.", min=1, max=MAX_CONCURRENCY
    )


class EndpointChangeSchema(_EndpointFields):
    """Loads an EndpointChange."""

    move_time_ms = _move_time()

    @post_load
    def _record(self, given: dict[str, Any], **_: Any) -> EndpointChange:
        return EndpointChange(**given)


class _SubmissionFields(Schema):
    name = Text(
        "Letters of any script, digits, `-`, `_` and `.`, starting with a letter or digit. "
        "Unique whatever its case; your own or your team's name again makes the next version. "
        "Without it: your entry in `tournament`, or else the `default_bot_name` of `/v1/me`.",
        min_length=1,
        max_length=MAX_BOT_NAME,
        clean=clean_bot_name,
        load_default=None,
    )
    source = Text("A strategy in one file of Python or JavaScript.")
    language = Choice(
        tuple(UPLOADS), "An upload's. Without it, the file's name and content decide.", allow_none=True
    )
    connect = Boolean("True for a bot with no address, which dials in by polling for its turns.")
    note = Text("For yourself: what is new in this version.", max_length=1000, allow_none=True)
    move_time_ms = _move_time(allow_none=True)
    tournament = Text("The id of an open tournament to join.", max_length=100, allow_none=True)


class SubmissionSchema(_SubmissionFields, _EndpointFields):
    """Loads a Submission. Give `source`, `url` or `connect`."""

    @post_load
    def _record(self, given: dict[str, Any], **_: Any) -> Submission:
        ways: list[str] = [way for way in ("file", "source", "url") if way in given]
        ways += ["connect"] if given.pop("connect", False) else []
        if not ways:
            raise ValidationError(
                "Give the bot as `source`, as a `url`, or as a multipart `file`; or set `connect`.", "source"
            )
        if len(ways) > 1:
            raise ValidationError(f"Give `{ways[0]}` or `{ways[1]}`, not both.", ways[1])
        options = {name: given.pop(name) for name in _EndpointFields._declared_fields if name in given}
        if ways in (["url"], ["connect"]):
            if given.get("language"):
                raise ValidationError("Only an upload has a language.", "language")
            return Submission(player=EndpointChange(**options), **given)
        if options:
            raise ValidationError({name: ["Only an HTTP bot has this option."] for name in options})
        if ways == ["source"]:
            source = Source(given.pop("source").encode(), None)
        else:
            upload = given.pop("file")
            source = Source(upload.content, _plain_filename(upload.filename))
        return Submission(player=source, source_field=ways[0], **given)


class SubmissionFormSchema(SubmissionSchema):
    """The same from a multipart form, which may give a `file` instead."""

    file = File("A `.py`, `.js` or `.wasm` file, or a `.zip` with `bot.py`, `bot.js` or `bot.wasm` in it.")

    @pre_load
    def _file_sent_as_source(self, form: dict[str, Any], **_: Any) -> dict[str, Any]:
        """`curl -F source=@bot.py` can only mean `file`."""
        if isinstance(form.get("source"), Upload) and "file" not in form:
            return {"file" if name == "source" else name: value for name, value in form.items()}
        return form


def _plain_filename(filename: str | None) -> str | None:
    """Without its folders, and with nothing that would be more than text in a header or an archive."""
    name = re.split(r"[/\\]", filename or "")[-1]
    return re.sub(r"[^\w ().+-]", "_", name)[-_MAX_FILENAME:].strip(". ") or None


_PRIVATE = "Shown to the owner and admins."


def _version_fields(prefix: str) -> dict[str, Any]:
    def shown(name: str, *, null: bool = True) -> dict[str, Any]:
        return {"attribute": prefix + name, "required": True, "allow_none": null}

    return {
        "version": Integer(**shown("number", null=False)),
        "language": _LanguageOfKind(**shown("kind")),
        "status": Choice(STATUSES, **shown("status", null=False)),
        "rejection": Text(f"Why admission failed, and what to mend. {_PRIVATE}", **shown("rejection")),
        "warnings": fields.List(Text(), metadata={"description": _PRIVATE}, **shown("warnings", null=False)),
        "note": Text(f"{_PRIVATE} A house bot's describes it to all.", **shown("note")),
        "sha256": Text("Of the upload as it was sent.", **shown("sha256")),
        "filename": Text(_PRIVATE, **shown("filename")),
        "move_time_ms": Integer("As stated by a slow bot.", **shown("move_time_ms")),
        "submitted_at": Time(**shown("submitted_at", null=False)),
    }


_ENDPOINT = f"An HTTP bot's. {_PRIVATE}"

VersionSchema: type[Schema] = type("VersionSchema", (Schema,), _version_fields(""))
BotSchema: type[Schema] = type(
    "BotSchema",
    (Schema,),
    {
        "name": Text(required=True),
        "kind": KindName(required=True),
        "owner": Text("Null for a house bot. Others see a `display_name`.", required=True, allow_none=True),
        "team": Text("The team whose members all share it.", required=True, allow_none=True),
        **_version_fields("version."),
        "log": log_link(
            lambda bot: (bot.name, bot.version.number) if bot.version.rejection else None,
            "With a `rejection`, where to read what the version printed.",
            allow_none=True,
        ),
        "connected": Boolean(
            "Whether it is polling now; null unless it dials in.", required=True, allow_none=True
        ),
        "url": _Url(f"{_ENDPOINT} Null if it dials in.", attribute="endpoint.url", allow_none=True),
        "secret": Text(_ENDPOINT, attribute="endpoint.secret"),
        "batch_size": Integer(_ENDPOINT, attribute="endpoint.batch_size"),
        "max_concurrency": Integer(_ENDPOINT, attribute="endpoint.max_concurrency"),
    },
)


class OpenEntrySchema(Schema):
    tournament = Text("Its id.", attribute="tournament_id", required=True)
    name = Text(attribute="tournament", required=True)
    pinned_version = Integer(
        "Set if the entry is pinned, so that this version plays there only if it is that one.",
        required=True,
        allow_none=True,
    )


class SubmittedSchema(BotSchema):  # type: ignore[misc, valid-type]
    plays_in = fields.List(
        fields.Nested(OpenEntrySchema),
        required=True,
        metadata={"description": "For its owner, the tournaments that this version is in time for."},
    )


class LogEntrySchema(Schema):
    version = Integer(required=True)
    tournament = Text("Null for admission.", attribute="tournament_id", required=True, allow_none=True)
    text = Text("What the bot printed.", required=True)
    created_at = Time(required=True)
