"""Routes for bots, their versions and their logs."""

import io

from flask import Response, send_file

from eights.kinds import PUBLIC_KINDS
from eights_service.http.api.plumbing import Access, Blueprint, PageQuery, WaitQuery, created, hold, page_of
from eights_service.http.schemas.bots import (
    BotSchema,
    EndpointChangeSchema,
    LogEntrySchema,
    SubmissionFormSchema,
    SubmissionSchema,
    SubmittedSchema,
    VersionSchema,
)
from eights_service.http.schemas.fields import Choice, Integer, Text
from eights_service.model.paging import Page, Paging
from eights_service.model.users import User
from eights_service.operations.bots import catalog, submitting
from eights_service.operations.bots.catalog import Bot, LogEntry, Version
from eights_service.operations.bots.endpoints import EndpointChange
from eights_service.operations.bots.submitting import Submission
from eights_service.operations.context import Context
from eights_service.operations.idempotency import IdempotencyKey

blueprint = Blueprint("bots", "Bots and their versions. In a path, `name@2` is version 2.")

_BYTES = "application/octet-stream"


class BotsQuery(PageQuery):
    owner = Text("Only this user's bots.")
    kind = Choice(PUBLIC_KINDS, "Only bots of this kind.")


class LogsQuery(PageQuery):
    version = Integer("Only what this version printed.", min=1)


def _once_checked(ctx: Context, user: User | None, bot: Bot, wait: float) -> Bot:
    """The same version again, after its admission if that ends in time."""
    if not wait or bot.version.status != catalog.CHECKING:
        return bot
    return hold(
        wait,
        lambda: catalog.get_bot(ctx, user, f"{bot.name}@{bot.version.number}", retired_too=True),
        lambda latest: latest.version.status != catalog.CHECKING,
    )


@blueprint.post(
    "/v1/bots",
    Access.USER,
    query=WaitQuery,
    body=SubmissionSchema,
    example={"name": "mine", "source": "def play(view):\n    return view.legal_moves[0]\n"},
    form=SubmissionFormSchema,
    idempotent=True,
    answer=SubmittedSchema,
    status=201,
    problems=[409],
)
def submit_bot(ctx: Context, user: User, body: Submission, key: IdempotencyKey | None, wait: float) -> object:
    """Submit a bot, or its next version

    Give one of `source`, `url` and, in a multipart form, `file`. The version is `checking` until a worker
    finds it `ready` or `rejected`, which `wait` waits for.
    """
    bot = _once_checked(ctx, user, submitting.submit(ctx, user, body, key), wait)
    return created(submitting.with_open_entries(ctx, user, bot), ".get_bot", name=bot.name)


@blueprint.get("/v1/bots", Access.PUBLIC, query=BotsQuery, answer=page_of(BotSchema))
def list_bots(ctx: Context, user: User | None, paging: Paging, **filters: str) -> Page[Bot]:
    """List the bots, each with its newest version"""
    return catalog.list_bots(ctx, user, paging, owner=filters.get("owner"), kind=filters.get("kind"))


@blueprint.get("/v1/bots/<name>", Access.PUBLIC, query=WaitQuery, answer=SubmittedSchema)
def get_bot(ctx: Context, user: User | None, name: str, wait: float) -> Bot:
    """Show a bot with its newest version"""
    return submitting.with_open_entries(
        ctx, user, _once_checked(ctx, user, catalog.get_bot(ctx, user, name), wait)
    )


@blueprint.patch(
    "/v1/bots/<name>",
    Access.USER,
    body=EndpointChangeSchema,
    example={"batch_size": 8},
    answer=SubmittedSchema,
    problems=[409],
)
def change_bot(ctx: Context, user: User, name: str, body: EndpointChange) -> Bot:
    """Change an HTTP bot's URL or options

    This makes no new version, and takes effect in running tournaments too. For `name@2`, where version 2
    is not admitted, it changes only what that version is checked with.
    """
    return submitting.with_open_entries(ctx, user, catalog.change_endpoint(ctx, user, name, body))


@blueprint.delete("/v1/bots/<name>", Access.USER, status=204, problems=[409])
def retire_bot(ctx: Context, user: User, name: str) -> None:
    """Retire a bot

    Past results stand, and running tournaments finish. The name stays yours: a new version brings it back.
    """
    catalog.retire(ctx, user, name)


@blueprint.post("/v1/bots/<name>/recheck", Access.USER, query=WaitQuery, answer=BotSchema, problems=[409])
def recheck_bot(ctx: Context, user: User, name: str, wait: float) -> Bot:
    """Run admission again"""
    return _once_checked(ctx, user, catalog.recheck(ctx, user, name), wait)


@blueprint.get("/v1/bots/<name>/versions", Access.PUBLIC, query=PageQuery, answer=page_of(VersionSchema))
def list_versions(ctx: Context, user: User | None, name: str, paging: Paging) -> Page[Version]:
    """List a bot's versions, oldest first"""
    return catalog.list_versions(ctx, user, name, paging)


@blueprint.get("/v1/bots/<name>/versions/<int:number>/source", Access.USER, media=[_BYTES])
def get_source(ctx: Context, user: User, name: str, number: int) -> Response:
    """Download an upload, byte for byte as it was sent"""
    source = catalog.get_source(ctx, user, name, number)
    return send_file(
        io.BytesIO(source.content),
        _BYTES,
        as_attachment=True,
        download_name=source.filename,
        conditional=False,
    )


@blueprint.get("/v1/bots/<name>/logs", Access.USER, query=LogsQuery, answer=page_of(LogEntrySchema))
def list_logs(
    ctx: Context, user: User, name: str, paging: Paging, version: int | None = None
) -> Page[LogEntry]:
    """List what a bot printed, newest first"""
    return catalog.list_logs(ctx, user, name, paging, version=version)
