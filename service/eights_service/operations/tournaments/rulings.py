"""What an admin may do to a tournament that has started: disqualify, reinstate, redeal, mark late work."""

from collections.abc import Iterable
from dataclasses import replace

from eights.engine.deals import new_seed
from eights_service.config.limits import Limits
from eights_service.model.errors import Conflict, Invalid, NotFound
from eights_service.model.users import User
from eights_service.operations.access import require_admin, require_user
from eights_service.operations.context import Context
from eights_service.operations.tournaments import layout
from eights_service.operations.tournaments.entering import enter, look_up_entries
from eights_service.operations.tournaments.layout import Size
from eights_service.operations.tournaments.viewing import lock_visible, named
from eights_service.store import entrants, matches, tournaments
from eights_service.store.database import Connection
from eights_service.store.entrants import Entrant
from eights_service.store.matches import Table
from eights_service.store.tournaments import Tournament


def disqualify(ctx: Context, user: User | None, tournament_id: str, bot: str, reason: str) -> None:
    """Every match in which the entrant sits stops counting, for its opponents too. No game is deleted."""
    with ctx.db.transaction() as conn:
        tournament = lock_visible(conn, require_admin(user), tournament_id)
        entrant = _playing(conn, tournament, bot)
        entrants.set_disqualified(conn, entrant.id, reason)
        matches.set_aside(conn, tournament.id, entrant.id)
        tournaments.recount_games(conn, tournament.id)
        if tournament.status in ("running", "failed") and not matches.any_unfinished(conn, tournament.id):
            tournaments.end(conn, tournament.id, "finished")


def reinstate(ctx: Context, user: User | None, tournament_id: str, bot: str) -> None:
    """Undoes a disqualification. Matches that were played count again, and those still owed are laid out."""
    with ctx.db.transaction() as conn:
        tournament = lock_visible(conn, require_admin(user), tournament_id)
        everyone = entrants.of_tournament(conn, tournament.id)
        found = [each for each in named(everyone, bot) if each.disqualified_reason is not None]
        if not found:
            raise NotFound(f"'{bot}' is not disqualified from this tournament.")
        entrant = _only_version(found)
        entrants.set_disqualified(conn, entrant.id, None)
        playing = [each for each in everyone if each.plays or each is entrant]
        owed = _count_again(conn, tournament, entrant, playing)
        if owed and tournament.status != "cancelled":
            _reopen(conn, tournament)
            matches.add(conn, tournament.id, owed, tournament.deals_per_match)
        tournaments.recount_games(conn, tournament.id)
    ctx.wake("play")


def _count_again(
    conn: Connection, tournament: Tournament, entrant: Entrant, playing: list[Entrant]
) -> list[Table]:
    """Restores the entrant's matches that may stand, and returns the tables that are left without one."""
    past = {
        Table(tuple(match.entrant_ids), match.duplicate, match.redeal): match
        for match in matches.of_tournament(conn, tournament.id, with_any=[entrant.id], limit=None)
    }
    tables: Iterable[Table]
    if tournament.format == "gauntlet":
        # Late work and a baseline have no match together if either was disqualified when the work came.
        tables = (table for table in layout.tables(tournament, playing) if entrant.id in table.entrant_ids)
    else:
        ids = {each.id for each in playing}
        tables = (table for table in past if ids.issuperset(table.entrant_ids))
    due = dict.fromkeys(_on_latest_cards(conn, tournament, tables))
    # A match that was cut short can't be taken up again. It stands only where nothing more is played.
    standing = {
        table: match.id
        for table, match in past.items()
        if table in due and (match.status == "finished" or tournament.status == "cancelled")
    }
    matches.count_again(conn, list(standing.values()))
    return [table for table in due if table not in standing]


def redeal(ctx: Context, user: User | None, tournament_id: str, bot: str, reason: str) -> None:
    """The entrant's matches stop counting, and are played again by the same versions from a new seed."""
    with ctx.db.transaction() as conn:
        tournament = lock_visible(conn, require_admin(user), tournament_id)
        entrant = _playing(conn, tournament, bot)
        _require_playable(tournament)
        old = matches.set_aside(conn, tournament.id, entrant.id)
        if not old:
            raise Conflict(f"'{entrant.bot}' has no match that counts.")
        _reopen(conn, tournament)
        number = matches.add_redeal(conn, tournament.id, entrant.id, reason, new_seed())
        tables = [Table(tuple(match.entrant_ids), match.duplicate, number) for match in old]
        _add_matches(conn, tournament, tables)
    ctx.wake("play")


def add_entrant(ctx: Context, user: User | None, tournament_id: str, bot: str) -> Entrant:
    """Joins a tournament or, when an admin adds to a gauntlet that has started, marks late work."""
    caller = require_user(user)
    with ctx.db.transaction() as conn:
        tournament = lock_visible(conn, caller, tournament_id)
        if not (caller.is_admin and tournament.format == "gauntlet" and tournament.started_at):
            return enter(conn, ctx.settings.limits, caller, tournament.id, bot)
        entrant = _add_late(conn, ctx.settings.limits, caller, tournament, bot)
    ctx.wake("play")
    return entrant


def _add_late(conn: Connection, limits: Limits, admin: User, tournament: Tournament, bot: str) -> Entrant:
    _require_playable(tournament)
    [newcomer] = look_up_entries(conn, admin, tournament, "bot", [bot])
    found = newcomer.candidate
    if found.version_id is None or found.status != "ready":
        raise Conflict(f"Version {found.version} of '{found.bot}' is still being checked. Try again shortly.")
    everyone = entrants.of_tournament(conn, tournament.id)
    if any(each.version_id == found.version_id for each in everyone):
        raise Conflict(f"Version {found.version} of '{found.bot}' is in this gauntlet already.")
    size = Size.of(tournament, [*(each for each in everyone if each.plays), newcomer])
    if shortage := size.shortage():
        raise Conflict(" ".join(shortage.values()))
    size.check_limits(limits, by_admin=True)

    [entrant_id] = entrants.add(conn, tournament.id, [newcomer.entry], late=True)
    entrants.pin(conn, {entrant_id: found.version_id})
    [entrant] = entrants.by_ids(conn, [entrant_id])
    baselines = [each for each in everyone if each.baseline and each.plays]
    tables = _on_latest_cards(conn, tournament, layout.tables(tournament, [entrant, *baselines]))
    _reopen(conn, tournament)
    _add_matches(conn, tournament, tables)
    return entrant


def _on_latest_cards(conn: Connection, tournament: Tournament, tables: Iterable[Table]) -> list[Table]:
    """A table is dealt by the last redeal of anyone who sits at it."""
    latest = {each.entrant_id: each.number for each in matches.redeals_of(conn, [tournament.id])}
    return [replace(table, redeal=max(latest.get(each, 0) for each in table.entrant_ids)) for table in tables]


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


def _require_playable(tournament: Tournament) -> None:
    if tournament.status == "cancelled":
        raise Conflict("The tournament was cancelled, and nothing more is played in it.")


def _reopen(conn: Connection, tournament: Tournament) -> None:
    """One that failed stays so until it is retried."""
    if tournament.status == "finished":
        tournaments.set_running(conn, tournament.id)


def _add_matches(conn: Connection, tournament: Tournament, tables: list[Table]) -> None:
    matches.add(conn, tournament.id, tables, tournament.deals_per_match)
    tournaments.recount_games(conn, tournament.id)
