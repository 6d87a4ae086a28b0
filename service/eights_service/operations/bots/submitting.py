"""Submitting a bot, or its next version."""

import threading
from dataclasses import dataclass, fields, replace

from eights.arena.uploads import LANGUAGES, PYTHON, BundleError, read_bundle
from eights.kinds import DIAL_IN, HOUSE, HTTP, KINDS, SANDBOX, UPLOADS, Kind
from eights_service.config.limits import Limits, setting_name
from eights_service.model.errors import Conflict, Forbidden, Invalid, NotFound, TooLarge
from eights_service.model.users import User
from eights_service.operations.access import (
    EXCEED_PLAYER_LIMITS,
    MANAGE_BOT,
    OWN_BOT,
    may,
    require_user,
    viewer,
)
from eights_service.operations.bots import catalog, naming
from eights_service.operations.bots.endpoints import EndpointChange, note_submitted
from eights_service.operations.context import Context
from eights_service.operations.idempotency import IdempotencyKey, create_once
from eights_service.operations.tournaments import entering
from eights_service.store import bots as store
from eights_service.store import teams, users, workers
from eights_service.store.bots import Bot, OpenEntry, Source
from eights_service.store.database import Connection

# A small archive can unpack to the whole limit, in memory.
_UNPACKING = threading.Semaphore(2)


@dataclass(frozen=True, slots=True)
class Submission:
    name: str | None
    """None for the user's default."""
    player: Source | EndpointChange
    """What will choose the moves. An endpoint with no URL dials in."""
    note: str | None = None
    move_time_ms: int | None = None
    tournament: str | None = None
    language: str | None = None
    """An upload's; None to have it worked out."""
    source_field: str = "file"
    """The field to blame for an upload that can't be unpacked."""

    @property
    def kind(self) -> Kind:
        if isinstance(self.player, Source):
            return UPLOADS[self.language or PYTHON.name]
        return HTTP if self.player.url is not None else DIAL_IN


@dataclass(frozen=True, slots=True)
class SubmittedBot(Bot):
    plays_in: list[OpenEntry]


def submit(ctx: Context, user: User | None, submission: Submission, key: IdempotencyKey | None = None) -> Bot:
    """Store a version for a worker to admit, and join the tournament if one is named: both or neither."""
    owner = require_user(user)
    limits = ctx.settings.limits
    if isinstance(submission.player, Source):
        submission = _checked_upload(submission, submission.player, limits)
    else:
        submission.player.check(ctx.settings)
    with ctx.db.transaction() as conn:
        reference = create_once(conn, owner, key, lambda: _store(conn, limits, owner, submission))
        bot = catalog.find(conn, owner, reference, retired_too=True)
    catalog.wake_admission(ctx, bot)
    if submission.tournament is not None:
        # In a ladder an earlier version plays at once. A play slot looks after both queues.
        ctx.wake("play")
    return catalog.as_seen_by(owner, bot)


def with_open_entries(ctx: Context, user: User | None, bot: Bot) -> SubmittedBot:
    own = {each.name: getattr(bot, each.name) for each in fields(bot)}
    return SubmittedBot(**own, plays_in=open_entries(ctx, user, bot))


def open_entries(ctx: Context, user: User | None, bot: Bot) -> list[OpenEntry]:
    """Where this version of one's own bot is in time to play, unless another version is pinned there."""
    if bot.version.status == store.REJECTED or not may(user, MANAGE_BOT, bot):
        return []
    with ctx.db.connection() as conn:
        entries = store.open_entries(conn, viewer(user), bot.id, bot.version.submitted_at)
    return [each for each in entries if KINDS[bot.kind].public_name in each.allowed_kinds]


def _checked_upload(submission: Submission, source: Source, limits: Limits) -> Submission:
    """The same, with its language."""
    field, stated = submission.source_field, LANGUAGES.get(submission.language or "")
    if len(source.content) > limits.max_upload_bytes:
        setting = setting_name("max_upload_bytes")
        raise TooLarge(
            f"The upload is larger than {limits.max_upload_bytes:,} bytes ({setting}).", field=field
        )
    try:
        with _UNPACKING:
            bundle = read_bundle(source.content, source.filename, limits.bundles, stated)
    except BundleError as error:
        raise Invalid({field: str(error)}) from None
    return replace(submission, language=bundle.language.name)


def _require_worker_for(conn: Connection, kind: Kind) -> None:
    """With no worker alive nothing is known, and the version waits for one."""
    if SANDBOX in kind.needs and (problem := workers.capacity(conn).sandbox_problem):
        raise Conflict(
            f"This server can't run uploads, since no worker has a sandbox: {problem.rstrip('.')}. "
            "Uploads need Linux, which docker compose gives anywhere. HTTP bots work here."
        )
    if kind.language:
        confined = [worker for worker in workers.live(conn) if not worker.sandbox_problem]
        if confined and all(kind.language in worker.lacks for worker in confined):
            raise Conflict(
                f"No worker of this server can run {LANGUAGES[kind.language].title}: "
                f"{confined[0].language_problems[kind.language].rstrip('.')}. "
                "The bot can dial in instead, with `eights connect`."
            )


def _store(conn: Connection, limits: Limits, owner: User, submission: Submission) -> str:
    """Gives the reference to the new version, as `name@2`."""
    source = submission.player if isinstance(submission.player, Source) else None
    _require_worker_for(conn, submission.kind)
    users.lock_user(conn, owner.id)
    name = submission.name or naming.default_name(conn, owner, submission.tournament)
    bot_id = _own_bot(conn, owner, name, submission)
    number = store.add_version(
        conn,
        bot_id,
        submission.kind,
        note=submission.note,
        source=source,
        move_time_ms=submission.move_time_ms,
    )
    if number > 1:
        if isinstance(submission.player, EndpointChange):
            note_submitted(conn, bot_id, number, submission.player)
        # Only now, since an HTTP bot is never stored without its endpoint.
        store.set_kind(conn, bot_id, submission.kind)
    if not may(owner, EXCEED_PLAYER_LIMITS):
        _check_quotas(store.holdings_with(conn, bot_id), limits)
    if submission.tournament is not None:
        _join(conn, limits, owner, submission.tournament, name)
    elif number == 1:
        _share_if_first(conn, owner, bot_id)
    return f"{name}@{number}"


def _share_if_first(conn: Connection, owner: User, bot_id: int) -> None:
    """A team with no bot gets a member's next. Any other becomes the team's by being entered."""
    group = naming.present_group(owner)
    if group and group.team_id and not teams.has_bot(conn, group.team_id):
        teams.share_bot(conn, bot_id, group.group_id)


def _join(conn: Connection, limits: Limits, owner: User, tournament_id: str, bot: str) -> None:
    try:
        entering.enter(conn, limits, owner, tournament_id, bot)
    except NotFound as refusal:
        raise Invalid({"tournament": refusal.detail}) from None
    except Invalid as refusal:
        raise Invalid({"tournament": " ".join(refusal.errors.values())}) from None
    except (Conflict, Forbidden) as refusal:
        refusal.field = "tournament"
        raise


def _own_bot(conn: Connection, owner: User, name: str, submission: Submission) -> int:
    """The id of the bot that is to get the version: a new one, or the owner's own, out of retirement."""
    change = submission.player if isinstance(submission.player, EndpointChange) else None
    new_endpoint = change.applied_to(None) if change else None
    if bot_id := store.add_bot(conn, name, submission.kind, owner.id, new_endpoint):
        return bot_id
    bot = store.find_bot(conn, name)
    if bot is None or not may(owner, OWN_BOT, bot):
        holder = "a house bot" if bot and bot.kind == HOUSE.name else "someone else's bot"
        raise Conflict(
            f"The name '{bot.name if bot else name}' is taken by {holder}. Choose another.", field="name"
        )
    store.lock_bot(conn, bot.id)
    if bot.retired_at:
        store.set_retired(conn, bot.id, False)
    return bot.id


def _check_quotas(held: store.Holdings, limits: Limits) -> None:
    for amount, limit, things, advice in (
        (held.bots, "max_bots_per_player", "bots", "Retire one, or submit a new version of one."),
        (held.versions, "max_versions_per_player", "versions", "Ask the organiser for more."),
        (held.source_bytes, "max_source_bytes_per_player", "bytes of uploads", "Ask the organiser for more."),
    ):
        if amount > (most := getattr(limits, limit)):
            raise Conflict(f"A player may have {most:,} {things} ({setting_name(limit)}). {advice}")
