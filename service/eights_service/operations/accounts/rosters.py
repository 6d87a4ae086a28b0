"""Giving everyone on a roster a user and a token."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from eights_service.model.identities import ID_KINDS
from eights_service.model.names import name_key
from eights_service.model.users import ADMIN, PLAYER, User
from eights_service.operations.access import ADMINISTER, BE_RENEWED_IN_BULK, may, require_admin
from eights_service.operations.accounts.exposure import note_tokens_shown
from eights_service.operations.accounts.recognising import distinct, recognise, refuse
from eights_service.operations.accounts.users import Names, enrol_all, issue_token, save_account
from eights_service.operations.context import Context
from eights_service.sheets.rosters import Person, Roster, read_roster
from eights_service.sheets.spreadsheets import stream_csv
from eights_service.sheets.tables import ReadingOptions
from eights_service.store import users as store
from eights_service.store.database import Connection

NEW = "new"
EXISTING = "existing"
RENEWED = "renewed"
OUTCOMES = (NEW, EXISTING, RENEWED)
CHANGES = ("joined", "name", "email", "ids", "role", "team")


@dataclass(frozen=True, slots=True)
class Enrolment:
    row: int
    user_id: int
    name: str
    email: str | None
    role: str
    ids: Mapping[str, str]
    status: str
    token: str | None = None
    """None for someone who keeps the one they have, and in a dry run."""
    team: str | None = None
    changes: Sequence[str] = ()
    """Which of CHANGES the row made to someone who was here."""
    previous_name: str | None = None
    """If the row renamed their account."""


@dataclass(frozen=True, slots=True)
class RosterImport:
    roster: Roster
    items: Sequence[Enrolment]
    missing: Sequence[str] = ()
    """The names of those who are here, and not on the list. They are left as they are."""
    dry_run: bool = False

    @property
    def added(self) -> list[str]:
        return [each.name for each in self.items if each.status == NEW or "joined" in each.changes]

    @property
    def unchanged(self) -> list[str]:
        return [each.name for each in self.items if each.status != NEW and not each.changes]

    @property
    def changed(self) -> list[str]:
        """Someone who joins is here too, if the row changes their account."""
        return [each.name for each in self.items if set(each.changes) - {"joined"}]


Enrolling = Callable[[Connection, Sequence[Person]], tuple[list[Enrolment], Mapping[int, str]]]
"""Enrols people. Gives too the name, by user's id, of everyone who would be expected on the list."""


def import_roster(
    ctx: Context,
    user: User | None,
    content: bytes,
    options: ReadingOptions | None = None,
    *,
    renew_tokens: bool = False,
    dry_run: bool = False,
) -> RosterImport:
    """All or nothing. Someone already here keeps their name and role.

    `renew_tokens` replaces the tokens of players already here, for when the first list is lost.
    """
    admin = require_admin(user)

    def enrol(conn: Connection, people: Sequence[Person]) -> tuple[list[Enrolment], dict[int, str]]:
        users = {each.id: each for each in store.lock_all_users(conn)}
        known = recognise(people, {each.id: each.identity for each in users.values()}, users, ())
        made = enrol_newcomers(conn, people, known, private=False, renewing=renew_tokens)
        return [
            made.get(person.row) or _update(conn, admin, person, users[known[person.row]], renew_tokens)
            for person in people
        ], {
            each.id: each.name
            for each in users.values()
            if not (may(each, ADMINISTER) or each.disabled or each.private)
        }

    return run_import(ctx, content, options, enrol, dry_run=dry_run)


def run_import(
    ctx: Context, content: bytes, options: ReadingOptions | None, enrol: Enrolling, *, dry_run: bool
) -> RosterImport:
    """A dry run does it all and takes it back, so that it tells just what an import would do."""
    roster = read_roster(content, ctx.settings.limits, options)
    people, repeats = distinct(roster.people)
    with ctx.db.connection() as conn, conn.transaction(force_rollback=dry_run):
        items, expected = enrol(conn, people)
    listed = {each.user_id for each in items}
    return RosterImport(
        replace(roster, skipped=sorted([*roster.skipped, *repeats], key=lambda skipped: skipped.row)),
        [replace(each, token=None) for each in items] if dry_run else items,
        sorted((name for user_id, name in expected.items() if user_id not in listed), key=name_key),
        dry_run,
    )


def tokens_csv(done: RosterImport, *, in_group: bool) -> Iterator[bytes]:
    """A group's has its teams and ids too. It can itself be imported, and adds nobody."""
    columns = ("name", "email", "role", "status", "token", *(["team"] if in_group else []))
    kinds = ID_KINDS if in_group else ()
    rows = (
        [*(getattr(each, column) for column in columns), *map(each.ids.get, kinds)] for each in done.items
    )
    return stream_csv((*columns, *kinds), rows)


def enrol_newcomers(
    conn: Connection,
    people: Sequence[Person],
    known: Collection[int],
    *,
    private: bool,
    renewing: bool,
) -> dict[int, Enrolment]:
    """Makes an account for each person whose row is not `known`, and gives them by row."""
    newcomers = [each for each in people if each.row not in known]
    if renewing:
        reason = (
            "Nobody here is '{}', so there is no token to renew. To add them, import without renew_tokens."
        )
        refuse({each.row: reason.format(each.name) for each in newcomers})
    names = Names(conn)
    accounts = [
        names.new_user(
            each.identity, ADMIN if each.role == ADMIN and not private else PLAYER, private=private
        )
        for each in newcomers
    ]
    return {
        person.row: replace(_enrolment(person, made.user, NEW), token=made.token)
        for person, made in zip(newcomers, enrol_all(conn, accounts), strict=True)
    }


def _update(conn: Connection, admin: User, person: Person, before: User, renew_token: bool) -> Enrolment:
    after = replace(before, email=before.email or person.email, ids=person.identity.ids_over(before.ids))
    changes = [each for each in ("email", "ids") if getattr(before, each) != getattr(after, each)]
    if changes:
        save_account(conn, admin, before, after)
    kept = replace(_enrolment(person, after, EXISTING), changes=changes)
    if renew_token and may(after, BE_RENEWED_IN_BULK):
        note_tokens_shown(conn, [after.id], admin)
        return replace(kept, status=RENEWED, token=issue_token(conn, after).token)
    return kept


def _enrolment(person: Person, user: User, status: str) -> Enrolment:
    return Enrolment(person.row, user.id, user.name, user.email, user.role, user.ids, status)
