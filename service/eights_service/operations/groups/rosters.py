"""Importing a group's roster."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from eights_service.model.identities import Identity
from eights_service.model.names import name_key
from eights_service.model.users import ADMIN, STAFF, STUDENT, User
from eights_service.operations.access import (
    ADMINISTER,
    BE_RENEWED_IN_BULK,
    RUN_GROUP,
    TAKE_OVER,
    may,
    require_user,
)
from eights_service.operations.accounts.exposure import note_emails_set, note_tokens_shown
from eights_service.operations.accounts.memberships import find_group, require_active
from eights_service.operations.accounts.recognising import recognise, refuse
from eights_service.operations.accounts.rosters import (
    CHANGES,
    EXISTING,
    RENEWED,
    Enrolment,
    RosterImport,
    enrol_newcomers,
    run_import,
)
from eights_service.operations.accounts.users import (
    Names,
    end_tokens_known_to_others,
    issue_token,
    save_account,
)
from eights_service.operations.context import Context
from eights_service.operations.groups import groups, teams
from eights_service.sheets.rosters import Person
from eights_service.sheets.tables import ReadingOptions
from eights_service.store import groups as store
from eights_service.store import users
from eights_service.store.database import Connection
from eights_service.store.groups import Group, Member

_NOT_THEIR_NAME = (
    "This row has the id, login or email of an account outside this group, but not its name. "
    "Check the row, or have an admin add them."
)


def import_roster(
    ctx: Context,
    user: User | None,
    group_id: str,
    content: bytes,
    options: ReadingOptions | None = None,
    *,
    renew_tokens: bool = False,
    dry_run: bool = False,
) -> RosterImport:
    """All or nothing. Nobody is dropped, and an empty cell changes nothing."""
    caller = require_user(user)
    with ctx.db.connection() as conn:
        require_active(find_group(conn, caller, group_id, RUN_GROUP))

    def enrol(conn: Connection, people: Sequence[Person]) -> tuple[list[Enrolment], dict[int, str]]:
        users.hold_all_users(conn)
        items = enrol_in_group(
            conn, caller, groups.lock(conn, caller, group_id), people, renew=renew_tokens, dry_run=dry_run
        )
        return items, {
            each.user_id: each.name for each in store.members(conn, group_id) if each.role == STUDENT
        }

    return run_import(ctx, content, options, enrol, dry_run=dry_run)


def enrol_in_group(
    conn: Connection,
    caller: User,
    group: Group,
    people: Sequence[Person],
    *,
    renew: bool = False,
    dry_run: bool = False,
) -> list[Enrolment]:
    """Under the locks on all users and on the group. `dry_run` says that the caller will take it back."""
    accounts = {each.id: each for each in users.lock_all_users(conn)}
    members = {each.user_id: each for each in store.members(conn, group.id, dropped_too=True)}
    identities = {each.id: _identity(each, members.get(each.id)) for each in accounts.values()}
    # A bare name is enough for an admin to bring in one of the server's own users.
    named = {each.id for each in accounts.values() if not each.private} if may(caller, ADMINISTER) else ()
    known = recognise(people, identities, members, named)
    strangers = {
        row: accounts[user_id]
        for row, user_id in known.items()
        if user_id not in members and _is_hidden_from(caller, accounts[user_id])
    }
    refuse({each.row: _NOT_THEIR_NAME for each in people if _misnames(each, strangers.get(each.row))})
    made = enrol_newcomers(conn, people, known, private=True, renewing=renew)
    # Judged before they join, or listing an account would be enough to gain it.
    ours = {
        each
        for each, reach in store.reach_of(conn, list(known.values())).items()
        if may(caller, TAKE_OVER, reach)
    }
    names = Names(conn)
    emails = {each.email.casefold() for each in accounts.values() if each.email}

    items, saved, moves = [], [], {}
    for person in people:
        item = made.get(person.row) or _recognised(person, accounts[known[person.row]])
        before = members.get(item.user_id)
        after = _as_listed(
            person, before or Member(item.user_id, item.name, STUDENT), keep_role=item.user_id == caller.id
        )
        mended: list[str] = []
        if item.user_id in ours:
            earlier = accounts[item.user_id]
            account = _mend_account(conn, caller, person, earlier, names, emails)
            mended = _differences(earlier, account, "name", "email")
            item = replace(item, previous_name=earlier.name if "name" in mended else None)
            after = replace(after, name=account.name, email=after.email or account.email)
            if renew and after.role == STUDENT and may(account, BE_RENEWED_IN_BULK):
                item = replace(item, status=RENEWED, token=issue_token(conn, account).token)
        if after != before:
            saved.append(after)
        if after.team != (before and before.team):
            moves[after.user_id] = after.team
        shown = {key: getattr(after, key) for key in ("name", "email", "role", "ids", "team")}
        if dry_run and person.row in strangers:
            shown["name"] = person.name
        changes = () if person.row in made else _changes(before, after, mended)
        items.append(replace(item, **shown, changes=changes))
    store.save_members(conn, group.id, saved)
    note_tokens_shown(conn, [each.user_id for each in items if each.token], caller)
    note_emails_set(conn, [each.user_id for each in made.values() if each.email], caller)
    promoted = (
        each for each in items if each.role == STAFF and {"joined", "role"}.intersection(each.changes)
    )
    end_tokens_known_to_others(conn, [each.user_id for each in promoted])
    if moves:
        teams.assign(conn, group, moves, "file")
    return items


def _is_hidden_from(caller: User, account: User) -> bool:
    """Whether its name is none of the caller's business."""
    runs = {each.group_id for each in caller.memberships if each.role == STAFF}
    is_theirs = may(caller, ADMINISTER) or any(each.group_id in runs for each in account.memberships)
    return account.private and not is_theirs


def _misnames(person: Person, account: User | None) -> bool:
    return account is not None and set(person.identity.name_words).isdisjoint(account.identity.name_words)


def _identity(account: User, member: Member | None) -> Identity:
    if member is None:
        return account.identity
    return Identity(account.name, member.email or account.email, {**account.ids, **member.ids})


def _recognised(person: Person, account: User) -> Enrolment:
    return Enrolment(person.row, account.id, account.name, None, STUDENT, {}, EXISTING)


def _as_listed(person: Person, member: Member, *, keep_role: bool) -> Member:
    listed = STAFF if person.role == ADMIN else person.role
    role = member.role if keep_role and member.role == STAFF else listed or member.role
    same_team = person.team is None or name_key(person.team) == name_key(member.team or "")
    same_email = (person.email or "").casefold() in ("", (member.email or "").casefold())
    return replace(
        member,
        role=role,
        email=member.email if same_email else person.email,
        ids=person.identity.ids_over(member.ids),
        team=None if role == STAFF else member.team if same_team else person.team,
        dropped=False,
    )


def _mend_account(
    conn: Connection, caller: User, person: Person, before: User, names: Names, emails: Collection[str]
) -> User:
    """One of the server's own users keeps their name and email. Nobody gets one of the `emails` in use."""
    after = replace(before, ids=person.identity.ids_over(before.ids))
    if person.email and person.email.casefold() not in emails and (before.private or not before.email):
        after = replace(after, email=person.email)
    if (
        before.private
        and not person.makeshift_name
        and person.identity.name_words != before.identity.name_words
    ):
        after = replace(after, name=names.take(person.name))
    if after != before:
        save_account(conn, caller, before, after)
    return after


def _changes(before: Member | None, after: Member, of_account: Sequence[str]) -> list[str]:
    if before is None or before.dropped:
        return ["joined", *of_account]
    own = _differences(before, after, "name", "email", "ids", "role", "team")
    return [key for key in CHANGES if key in own or key in of_account]


def _differences(before: object, after: object, *keys: str) -> list[str]:
    return [key for key in keys if getattr(before, key) != getattr(after, key)]
