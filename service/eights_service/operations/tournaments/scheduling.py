"""Scheduling a tournament, changing it until it starts, and starting, cancelling or deleting it by hand."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from eights.formats import FORMATS
from eights.formats.terms import SETTINGS, Terms, formats_with
from eights_service.config.limits import Limits, setting_name
from eights_service.model.errors import Conflict, Invalid
from eights_service.model.users import User
from eights_service.operations.access import (
    DELETE_TOURNAMENT,
    EXCEED_PLAYER_LIMITS,
    MANAGE_TOURNAMENT,
    OPEN_ENTRIES,
    SCHEDULE_LARGE,
    may,
    require,
    require_user,
)
from eights_service.operations.context import Context
from eights_service.operations.groups.groups import within_group
from eights_service.operations.idempotency import IdempotencyKey, create_once
from eights_service.operations.tournaments import finals
from eights_service.operations.tournaments.allowances import considering
from eights_service.operations.tournaments.entering import NewEntrant, in_brief, kind_error, look_up_entries
from eights_service.operations.tournaments.lifecycle import advance
from eights_service.operations.tournaments.pinning import takes_extensions
from eights_service.operations.tournaments.sizes import Headcount, check_limit
from eights_service.operations.tournaments.space import check_space
from eights_service.operations.tournaments.terms import (
    Proposal,
    Request,
    apply_changes,
    resolve_settings,
    with_live_changes,
)
from eights_service.operations.tournaments.viewing import lock_permitted
from eights_service.store import chores, entrants, extensions, tournaments, users
from eights_service.store.database import Connection
from eights_service.store.entrants import Entrant
from eights_service.store.tournaments import Tournament

# No vowels, so that no word is spelled, and nothing that is misread from a projector.
_ID_LETTERS = "23456789bcdfghjkmnpqrstvwxz"
_ID_LENGTH = 10


@dataclass(frozen=True, slots=True)
class Draft:
    """A tournament that its organiser may schedule."""

    request: Request
    terms: Terms
    newcomers: list[NewEntrant]
    headcount: Headcount


def draft(conn: Connection, limits: Limits, user: User, proposal: Proposal, expected: int = 0) -> Draft:
    """Checks a proposal for a new tournament of at least `expected` entrants, and stores nothing."""
    now = tournaments.now(conn)
    proposal = finals.with_inherited(conn, user, {}, proposal)
    request = apply_changes({}, proposal, now)
    terms = within_group(conn, user, resolve_settings(request, now))
    return Draft(request, terms, *_check(conn, limits, user, terms, proposal, None, [], now, expected))


def create(ctx: Context, user: User | None, proposal: Proposal, key: IdempotencyKey | None = None) -> str:
    """Gives the new tournament's id."""
    owner = require_user(user)

    def add() -> str:
        new = draft(conn, ctx.settings.limits, owner, proposal)
        # So that two requests can't both slip under the quota.
        users.lock_user(conn, owner.id)
        _check_quota(conn, ctx.settings.limits, owner, new.terms)
        if not new.terms.group:
            check_space(conn, ctx.settings.limits, owner.id, new.headcount.size.matches)
        tournament_id = "".join(secrets.choice(_ID_LETTERS) for _ in range(_ID_LENGTH))
        tournaments.add(conn, tournament_id, owner.id, new.terms, new.request)
        _enter_and_start(conn, ctx.settings.limits, tournament_id, new)
        return tournament_id

    with considering(ctx, owner, proposal), ctx.db.transaction() as conn:
        tournament_id = create_once(conn, owner, key, add)
    ctx.wake("play")
    return tournament_id


def change(ctx: Context, user: User | None, tournament_id: str, proposal: Proposal) -> None:
    """Each field given replaces the one given before. One that failed to start is scheduled again."""
    limits = ctx.settings.limits
    with considering(ctx, require_user(user), proposal, tournament_id), ctx.db.transaction() as conn:
        before = lock_permitted(conn, user, MANAGE_TOURNAMENT, tournament_id)
        manager, now = require_user(user), before.read_at
        if before.started_at is not None or before.status == "cancelled":
            _change_after_start(conn, before, proposal)
            return
        if before.status == "failed":
            _check_quota(conn, limits, manager, before)
        earlier = tournaments.request_of(conn, before.id)
        proposal = finals.with_inherited(conn, manager, earlier, proposal)
        request = apply_changes(earlier, proposal, now)
        terms = _carry_over(before, resolve_settings(request, now), proposal)
        terms = within_group(conn, manager, terms, before)
        if not takes_extensions(terms):
            extensions.remove(conn, before.id)
        everyone = entrants.of_tournament(conn, before.id)
        kept = [each for each in everyone if _is_kept(each, terms, proposal)]
        newcomers, headcount = _check(conn, limits, manager, terms, proposal, before, kept, now)
        if not terms.group:
            check_space(conn, limits, before.owner_id, headcount.size.matches)
        tournaments.set_terms(conn, before.id, terms, request)
        tournaments.schedule_again(conn, before.id)
        entrants.remove(conn, list({each.id for each in everyone} - {each.id for each in kept}))
        entrants.exclude(conn, before.id, {})
        _enter_and_start(conn, limits, before.id, Draft(request, terms, newcomers, headcount))
    ctx.wake("play")


def start_now(ctx: Context, user: User | None, tournament_id: str) -> None:
    """Closes the entries. Play begins as soon as no entrant's version is still being checked."""
    with ctx.db.transaction() as conn:
        tournament = lock_permitted(conn, user, MANAGE_TOURNAMENT, tournament_id)
        if tournament.status != "scheduled":
            raise Conflict(f"Only a scheduled tournament can be started. Its status is {tournament.status}.")
        headcount = Headcount.of(tournament.format, entrants.of_tournament(conn, tournament.id))
        awaits_some = _fills_later(tournament) or extensions.last_open(conn, tournament.id)
        if not awaits_some and (shortage := headcount.shortage()):
            raise Conflict(" ".join(shortage.values()))
        tournaments.make_due(conn, tournament.id)
        if headcount.quick:
            advance(conn, tournament.id, limits=ctx.settings.limits)
    ctx.wake("play")


def end_ladder(ctx: Context, user: User | None, tournament_id: str) -> None:
    """Pins its versions as at a deadline. It finishes once the rest is played. Ending again is harmless."""
    with ctx.db.transaction() as conn:
        tournament = lock_permitted(conn, user, MANAGE_TOURNAMENT, tournament_id)
        if not tournament.format.is_ladder:
            raise Conflict(
                "Only a ladder is ended. Any other tournament finishes by itself, or is cancelled."
            )
        if tournament.status in ("scheduled", "cancelled"):
            raise Conflict(f"Only a ladder that runs can be ended. Its status is {tournament.status}.")
        tournaments.bring_end_forward(conn, tournament.id)
        advance(conn, tournament.id, limits=ctx.settings.limits, changed=())
    ctx.wake("play")


def cancel(ctx: Context, user: User | None, tournament_id: str) -> None:
    """Stops it for good, keeping the games that are stored. Cancelling again is harmless."""
    with ctx.db.transaction() as conn:
        tournament = lock_permitted(conn, user, MANAGE_TOURNAMENT, tournament_id)
        if tournament.status == "finished":
            raise Conflict("The tournament has finished.")
        if tournament.status != "cancelled":
            tournaments.end(conn, tournament.id, "cancelled")


def delete(ctx: Context, user: User | None, tournament_id: str) -> None:
    """Removes it with its matches, games and faults, whatever its status. A worker frees their space."""
    with ctx.db.transaction() as conn:
        tournament = lock_permitted(conn, user, DELETE_TOURNAMENT, tournament_id)
        tournaments.delete(conn, tournament.id)
        if tournament.started_at is not None:
            chores.ask_to_reclaim_space(conn)


def _change_after_start(conn: Connection, before: Tournament, proposal: Proposal) -> None:
    """A format's own settings can change only while it takes entries."""
    live = [
        name
        for name, each in SETTINGS.items()
        if each.live and (before.takes_entries or not formats_with(name))
    ]
    if not proposal or not proposal.keys() <= set(live):
        rest = f" Only {' and '.join(live)} can be changed now." if live else ""
        raise Conflict(f"A tournament can be changed until it starts. Its status is {before.status}.{rest}")
    request = apply_changes(tournaments.request_of(conn, before.id), proposal, before.read_at)
    terms = with_live_changes(before, {name: request.get(name) for name in proposal})
    tournaments.set_terms(conn, before.id, terms, request)
    tournaments.touch(conn, before.id)


def _fills_later(terms: Terms) -> bool:
    return terms.format.is_ladder or terms.entrants_from is not None


def _check_quota(conn: Connection, limits: Limits, user: User, terms: Terms) -> None:
    if terms.group:
        return
    most = limits.max_running_tournaments_per_player
    if not may(user, EXCEED_PLAYER_LIMITS) and tournaments.count_unfinished(conn, user.id) >= most:
        raise Conflict(
            f"A player may have {most} tournaments scheduled or running "
            f"({setting_name('max_running_tournaments_per_player')}). Wait for one to end, or cancel one."
        )


def _enter_and_start(conn: Connection, limits: Limits, tournament_id: str, new: Draft) -> None:
    entrants.add(conn, tournament_id, [newcomer.entry for newcomer in new.newcomers])
    tournaments.set_planned_games(conn, tournament_id, new.headcount.size.games)
    if new.headcount.quick:
        advance(conn, tournament_id, limits=limits)


def _carry_over(before: Tournament, terms: Terms, proposal: Proposal) -> Terms:
    """What was settled for it, rather than asked for, stands unless the proposal touches it."""
    if "seed" not in proposal:
        terms = replace(terms, seed=before.seed)
    closed = before.status == "scheduled" and before.due
    if closed and proposal.keys().isdisjoint(("starts_at", "open", "entrants", "baselines")):
        terms = replace(terms, starts_at=before.starts_at)
    return terms


def _is_kept(entrant: Entrant, terms: Terms, proposal: Proposal) -> bool:
    if entrant.baseline:
        return terms.format.has_baselines and "baselines" not in proposal
    return "entrants" not in proposal and terms.entrants_from is None


def _check(
    conn: Connection,
    limits: Limits,
    user: User,
    terms: Terms,
    proposal: Proposal,
    before: Tournament | None,
    kept: Sequence[Entrant],
    now: datetime,
    expected: int = 0,
) -> tuple[list[NewEntrant], Headcount]:
    """The proposal's bots, and the headcount with them and those `kept`."""
    if terms.open:
        require(user, OPEN_ENTRIES, terms)
    names, baselines = proposal.get("entrants", []), proposal.get("baselines", [])
    if baselines and not terms.format.has_baselines:
        formats = " or a ".join(name for name, format in FORMATS.items() if format.has_baselines)
        raise Invalid({"baselines": f"Only a {formats} has these, and the format is {terms.format.name}."})
    if terms.entrants_from:
        if names:
            raise Invalid(
                {"entrants": "A final takes its entrants from entrants_from. Leave one of them out."}
            )
        expected = max(expected, finals.check_final(conn, user, terms, terms.entrants_from, before))
    if unfit := [error for each in kept if (error := kind_error(terms, each.bot, each.kind))]:
        raise Invalid({"allowed_kinds": in_brief(unfit)})
    check_limit(limits, "max_entrants", "entrants", len(names) + len(baselines), "entrants")
    newcomers = look_up_entries(conn, user, terms, "baselines", baselines)
    newcomers += look_up_entries(conn, user, terms, "entrants", names)
    due = terms.starts_at is not None and terms.starts_at <= now and not _fills_later(terms)
    _refuse_repeats(newcomers, kept, due=due)
    headcount = Headcount.of(terms.format, [*kept, *newcomers])
    headcount = replace(headcount, entrants=max(headcount.entrants, expected))
    headcount.check_limits(limits, large=may(user, SCHEDULE_LARGE, terms))
    shortage = headcount.shortage()
    if not (due or (terms.entrants_from and terms.entrants_from.top)):
        # Entrants can still come, but baselines can't.
        shortage.pop("entrants", None)
    if shortage:
        raise Invalid(shortage)
    return newcomers, headcount


def _refuse_repeats(newcomers: Sequence[NewEntrant], kept: Sequence[Entrant], *, due: bool) -> None:
    seen = {(each.bot_id, each.asked_version_id) for each in kept}
    for newcomer in newcomers:
        found = newcomer.found
        # Before the start time a bare name may yet come to stand for a newer version.
        keys = {
            (found.bot_id, newcomer.asked_version_id),
            *([(found.bot_id, found.version_id)] if due else []),
        }
        if keys & seen:
            raise Invalid({newcomer.field: f"Version {found.version} of '{found.bot}' is named twice."})
        seen |= keys
