"""Rulings on a tournament that has started: disqualify, reinstate, redeal, mark late work."""

from eights.engine.deals import new_seed
from eights_service.config.limits import Limits
from eights_service.model.errors import Conflict, Invalid, NotFound
from eights_service.model.users import User
from eights_service.operations.access import (
    RULE,
    may,
    require_user,
)
from eights_service.operations.context import Context
from eights_service.operations.tournaments.entering import enter, look_up_entries
from eights_service.operations.tournaments.lifecycle import advance
from eights_service.operations.tournaments.sizes import Headcount
from eights_service.operations.tournaments.viewing import lock_permitted, lock_visible, named
from eights_service.store import entrants, erasure, extensions, matches, teams
from eights_service.store.database import Connection
from eights_service.store.entrants import Entrant
from eights_service.store.tournaments import Tournament


def disqualify(ctx: Context, user: User | None, tournament_id: str, bot: str, reason: str) -> None:
    """Every match in which the entrant sits stops counting, for its opponents too. No game is deleted."""
    with ctx.db.transaction() as conn:
        tournament = lock_permitted(conn, user, RULE, tournament_id)
        entrant = _playing(conn, tournament, bot)
        entrants.set_disqualified(conn, entrant.id, reason)
        advance(conn, tournament.id, limits=ctx.settings.limits, changed=[entrant.entry_id])
    ctx.wake("play")


def reinstate(ctx: Context, user: User | None, tournament_id: str, bot: str) -> None:
    """Undoes a disqualification. Matches that were played count again, and those still owed are laid out."""
    with ctx.db.transaction() as conn:
        tournament = lock_permitted(conn, user, RULE, tournament_id)
        everyone = entrants.of_tournament(conn, tournament.id)
        found = [each for each in named(everyone, bot) if each.disqualified_reason is not None]
        if not found:
            raise NotFound(f"'{bot}' is not disqualified from this tournament.")
        entrant = _only_version(found)
        entrants.set_disqualified(conn, entrant.id, None)
        advance(conn, tournament.id, limits=ctx.settings.limits, changed=[entrant.entry_id])
    ctx.wake("play")


def redeal(ctx: Context, user: User | None, tournament_id: str, bot: str, reason: str) -> None:
    """The entrant's matches stop counting, and are played again by the same versions from a new seed."""
    with ctx.db.transaction() as conn:
        tournament = lock_permitted(conn, user, RULE, tournament_id)
        entrant = _playing(conn, tournament, bot)
        require_playable(conn, tournament, entrant)
        if not matches.any_counting_with(conn, tournament.id, entrant.id):
            raise Conflict(f"'{entrant.bot}' has no match that counts.")
        matches.add_redeal(conn, tournament.id, entrant.id, reason, new_seed())
        advance(conn, tournament.id, limits=ctx.settings.limits, changed=[entrant.entry_id])
    ctx.wake("play")


def add_entrant(ctx: Context, user: User | None, tournament_id: str, bot: str) -> Entrant:
    """Joins a tournament or, when staff add to a gauntlet that has started, marks late work."""
    caller = require_user(user)
    with ctx.db.transaction() as conn:
        tournament = lock_visible(conn, caller, tournament_id)
        closed = tournament.started_at is not None and not tournament.following
        if closed and tournament.format.takes_late_work and may(caller, RULE, tournament):
            entrant = _add_late(conn, ctx.settings.limits, caller, tournament, bot)
        else:
            entrant = enter(conn, ctx.settings.limits, caller, tournament.id, bot, repin=True)
    ctx.wake("play")
    return entrant


def _add_late(conn: Connection, limits: Limits, admin: User, tournament: Tournament, bot: str) -> Entrant:
    require_playable(conn, tournament)
    [newcomer] = look_up_entries(conn, admin, tournament, "bot", [bot])
    found = newcomer.found
    if found.version_id is None or found.status != "ready":
        raise Conflict(f"Version {found.version} of '{found.bot}' is still being checked. Try again shortly.")
    everyone = entrants.of_tournament(conn, tournament.id, former_too=True)
    if any(each.version_id == found.version_id for each in everyone):
        raise Conflict(
            f"Version {found.version} of '{found.bot}' is in this {tournament.format.name} already."
        )
    headcount = Headcount.of(tournament.format, [*(each for each in everyone if each.plays), newcomer])
    if shortage := headcount.shortage():
        raise Conflict(" ".join(shortage.values()))
    headcount.check_limits(limits, large=True)

    [entrant_id] = entrants.add(conn, tournament.id, [newcomer.entry])
    entrants.pin(conn, {entrant_id: found.version_id})
    teams.credit_as_at_close(conn, entrant_id)
    extensions.mark_if_late(conn, entrant_id)
    advance(conn, tournament.id, limits=limits, changed=[entrant_id])
    return entrants.by_ids(conn, [entrant_id])[0]


def _playing(conn: Connection, tournament: Tournament, bot: str) -> Entrant:
    if tournament.started_at is None:
        raise Conflict("The tournament has not started. Until it does, an entrant can be taken out.")
    found = [each for each in named(entrants.of_tournament(conn, tournament.id), bot) if each.version_id]
    playing = [each for each in found if each.plays]
    if not found:
        raise Invalid({"bot": f"'{bot}' does not play in this tournament."})
    if not playing:
        raise Conflict(f"'{bot}' is disqualified.")
    return _only_version(playing)


def _only_version(found: list[Entrant]) -> Entrant:
    if len(found) > 1:
        choices = " or ".join(f"{each.bot}@{each.version}" for each in found)
        raise Invalid({"bot": f"That could be several versions. Name one: {choices}."})
    return found[0]


def require_playable(conn: Connection, tournament: Tournament, entrant: Entrant | None = None) -> None:
    """Raises Conflict unless new matches can be played, by this entrant or by a new one."""
    if tournament.status == "cancelled":
        raise Conflict("The tournament was cancelled, and nothing more is played in it.")
    erased = entrants.by_ids(conn, list(erasure.erased_entrants(conn, tournament.id)))
    for each in erased:
        if each.plays and (each == entrant or each.baseline or not tournament.format.has_baselines):
            raise Conflict(
                f"'{each.bot}' would have to play, but its author was erased. Disqualify it first."
            )
