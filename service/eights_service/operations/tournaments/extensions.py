"""What staff may grant one student: a later deadline, and a sight of their own games."""

from datetime import datetime

from eights_service.model.errors import Conflict, Invalid, NotFound
from eights_service.model.identities import Identity
from eights_service.model.names import name_key
from eights_service.model.users import User
from eights_service.operations.access import MARK, may, require_user
from eights_service.operations.context import Context
from eights_service.operations.tournaments.lifecycle import advance
from eights_service.operations.tournaments.pinning import takes_extensions
from eights_service.operations.tournaments.rulings import require_playable
from eights_service.operations.tournaments.viewing import find_visible, lock_permitted
from eights_service.store import entrants, submissions, teams, tournaments
from eights_service.store import extensions as store
from eights_service.store.database import Connection
from eights_service.store.extensions import Extension as Extension
from eights_service.store.extensions import Release as Release
from eights_service.store.submissions import Student
from eights_service.store.tournaments import Tournament


def list_extensions(ctx: Context, user: User | None, tournament_id: str) -> list[Extension]:
    """For a student, only their own."""
    caller = require_user(user)
    with ctx.db.connection() as conn:
        tournament = find_visible(conn, caller, tournament_id)
        granted = store.of_tournament(conn, tournament.id)
    return [each for each in granted if each.user_id == caller.id or may(caller, MARK, tournament)]


def grant_extension(
    ctx: Context,
    user: User | None,
    tournament_id: str,
    deadline: datetime,
    student: str | None = None,
    team: str | None = None,
) -> list[Extension]:
    """For one student with their team, or for a team. It replaces any that they had."""
    with ctx.db.transaction() as conn:
        tournament = lock_permitted(conn, user, MARK, tournament_id)
        if not takes_extensions(tournament):
            raise Conflict("Only a gauntlet has extensions, and not one that is a ladder or a final.")
        require_playable(conn, tournament)
        if deadline <= max(tournament.read_at, tournament.starts_at or tournament.read_at):
            raise Invalid({"deadline": "It must be in the future, and after the tournament's own."})
        if (student is None) == (team is None):
            raise Invalid({"student": "Name a student or a team."})
        holders = _team(conn, tournament, team) if team else _with_team(conn, tournament, student or "")
        store.grant(conn, tournament.id, holders, deadline)
        if tournament.status == "finished":
            tournaments.set_running(conn, tournament.id)
        _take_effect(ctx, conn, tournament)
        return [each for each in store.of_tournament(conn, tournament.id) if each.user_id in holders]


def withdraw_extension(ctx: Context, user: User | None, tournament_id: str, student: str) -> None:
    """The tournament's own deadline holds again, for their team too."""
    with ctx.db.transaction() as conn:
        tournament = lock_permitted(conn, user, MARK, tournament_id)
        granted = {name_key(each.name): each for each in store.of_tournament(conn, tournament.id)}
        if name_key(student) not in granted:
            raise NotFound(f"'{student}' has no extension.")
        if granted[name_key(student)].closed:
            raise Conflict("This extension has passed, and its entry is pinned.")
        holders = _with_team(conn, tournament, student)
        if tournament.started_at and tournament.starts_at:
            store.grant(conn, tournament.id, holders, tournament.starts_at)
        else:
            store.remove(conn, tournament.id, holders)
        _take_effect(ctx, conn, tournament)
    ctx.wake("play")


def list_releases(ctx: Context, user: User | None, tournament_id: str) -> list[Release]:
    """For a student, only their own."""
    caller = require_user(user)
    with ctx.db.connection() as conn:
        tournament = find_visible(conn, caller, tournament_id)
        released = store.releases(conn, tournament.id)
    return [each for each in released if each.user_id == caller.id or may(caller, MARK, tournament)]


def set_released(
    ctx: Context, user: User | None, tournament_id: str, student: str, *, released: bool
) -> Release:
    """A student whose games are released sees the matches of their own entry, with their cards."""
    with ctx.db.transaction() as conn:
        tournament = lock_permitted(conn, user, MARK, tournament_id)
        students = submissions.students(conn, tournament.id, tournament.group)
        if not released and _named(students, student) is None:
            raise NotFound(f"No games are released to '{student}'.")
        found = _student(students, student)
        store.set_released(conn, tournament.id, found.user_id, released)
    return Release(found.user_id, found.name)


def _take_effect(ctx: Context, conn: Connection, tournament: Tournament) -> None:
    tournaments.touch(conn, tournament.id)
    if tournament.started_at:
        advance(conn, tournament.id, limits=ctx.settings.limits)


def _named(students: list[Student], name: str) -> Student | None:
    return next((each for each in students if name_key(each.name) == name_key(name)), None)


def _student(students: list[Student], name: str) -> Student:
    found = _named(students, name)
    if found is None:
        words = Identity(name).name_words
        alike = " or ".join(f"'{each.name}'" for each in students if each.identity.name_words == words)
        hint = f" Do you mean {alike}?" if alike else ""
        raise Invalid({"student": f"The gradebook has no student named '{name}'.{hint}"})
    return found


def _with_team(conn: Connection, tournament: Tournament, name: str) -> list[int]:
    student = _student(submissions.students(conn, tournament.id, tournament.group), name)
    return store.holders_with(conn, tournament.id, student.user_id)


def _team(conn: Connection, tournament: Tournament, name: str) -> list[int]:
    """The team whose entry is marked under this name, or else those of the present one who have no entry."""
    students = submissions.students(conn, tournament.id, tournament.group)
    credits = teams.credits(conn, tournament.id)
    standing = {each.id for each in entrants.of_tournament(conn, tournament.id)}
    marked = {each.user_id: each.team for each in credits if each.entrant_id in standing}
    named = [
        each.user_id
        for each in students
        if name_key(marked.get(each.user_id, each.team) or "") == name_key(name)
    ]
    members = [user_id for user_id in named if user_id in marked] or named
    if not members:
        raise Invalid({"team": f"This tournament has no team named '{name}'."})
    return members
