"""Giving everyone on a roster a user and a token."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from eights_service.model.errors import Invalid
from eights_service.model.names import name_key
from eights_service.model.users import User
from eights_service.operations.access import require_admin
from eights_service.operations.accounts.users import enrol, issue_token
from eights_service.operations.context import Context
from eights_service.sheets.rosters import Person, read_roster
from eights_service.store import users as store
from eights_service.store.database import Connection

NEW = "new"
EXISTING = "existing"
RENEWED = "renewed"
OUTCOMES = (NEW, EXISTING, RENEWED)


@dataclass(frozen=True, slots=True)
class Enrolment:
    """`token` is None for someone who keeps the one they have."""

    user: User
    status: str
    token: str | None


def import_roster(
    ctx: Context, user: User | None, content: bytes, *, renew_tokens: bool = False
) -> list[Enrolment]:
    """All or nothing. Someone already here, known by email or else by name, keeps their name and role.

    `renew_tokens` replaces the tokens of players already here, for when the first list is lost.
    """
    require_admin(user)
    people = _distinct(read_roster(content, ctx.settings.limits.max_roster_rows))
    with ctx.db.transaction() as conn:
        known = _recognise(people, store.lock_all_users(conn))
        return [_enrol(conn, person, known.get(person.row), renew_tokens) for person in people]


def _email_key(holder: Person | User) -> str | None:
    return holder.email and holder.email.casefold()


def _distinct(people: Sequence[Person]) -> list[Person]:
    """Each person once. Of two with one name and two emails, the later gets the email added to the name."""
    by_name: dict[str, Person] = {}
    by_email: dict[str | None, Person] = {}
    errors = {}
    for person in people:
        namesake = by_name.get(name_key(person.name))
        if person.email and (same := by_email.get(_email_key(person))):
            if name_key(same.name) != name_key(person.name):
                errors[f"row {person.row}"] = f"Row {same.row} has this email too, with another name."
            continue
        by_email[_email_key(person)] = person
        if namesake and person.email and namesake.email:
            person = replace(person, name=f"{person.name} ({person.email})")
            namesake = by_name.get(name_key(person.name))
        if namesake:
            errors[f"row {person.row}"] = (
                f"'{person.name}' is in row {namesake.row} too. "
                "Remove one row or, for two people, give each an email."
            )
        by_name.setdefault(name_key(person.name), person)
    if errors:
        raise Invalid(errors)
    return list(by_name.values())


def _recognise(people: Sequence[Person], users: Sequence[User]) -> dict[int, User]:
    """The users that some of these people have already, by row."""
    by_email = {_email_key(user): user for user in users if user.email}
    by_name = {name_key(user.name): user for user in users}
    known = {person.row: by_email[_email_key(person)] for person in people if _email_key(person) in by_email}
    claimed = {user.id for user in known.values()}
    errors = {}
    for person in people:
        namesake = by_name.get(name_key(person.name))
        if person.row in known or namesake is None:
            continue
        if namesake.id in claimed or (person.email and namesake.email):
            errors[f"row {person.row}"] = (
                f"'{namesake.name}' is here already, with the email {namesake.email}. "
                "For the same person give that email; for another, add something to the name."
            )
        known[person.row] = namesake
    if errors:
        raise Invalid(errors)
    return known


def _enrol(conn: Connection, person: Person, user: User | None, renew_token: bool) -> Enrolment:
    if user is None:
        credentials = enrol(conn, person.name, person.role, person.email)
        return Enrolment(credentials.user, NEW, credentials.token)
    if person.email and not user.email:
        user = replace(user, email=person.email)
        store.save_user(conn, user)
    if renew_token and not user.is_admin:
        return Enrolment(user, RENEWED, issue_token(conn, user).token)
    return Enrolment(user, EXISTING, None)
