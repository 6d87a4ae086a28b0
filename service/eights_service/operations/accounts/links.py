"""One-time sign-in links. Opening one shows a button, so that a mail scanner's visit uses nothing up."""

import logging
import secrets
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, fields
from datetime import timedelta

from eights_service.model.errors import Forbidden, Invalid, Refusal, Unavailable
from eights_service.model.names import name_key
from eights_service.model.users import User
from eights_service.operations.access import (
    RECOVER_BY_MAIL,
    RUN_GROUP,
    TAKE_OVER,
    may,
    require_admin,
    require_user,
)
from eights_service.operations.accounts import mail
from eights_service.operations.accounts.exposure import email_is_trusted, note_tokens_shown
from eights_service.operations.accounts.memberships import find_group
from eights_service.operations.accounts.users import (
    Credentials,
    digest,
    find_to_take_over,
    issue_token,
)
from eights_service.operations.context import Context
from eights_service.sheets.spreadsheets import stream_csv
from eights_service.store import exposure, groups, users
from eights_service.store import links as store
from eights_service.store.database import Connection

log = logging.getLogger(__name__)

PATH = "/sign-in/link"
LIFE = timedelta(days=14)
REQUESTED_LIFE = timedelta(hours=1)
"""Of a link that anyone may ask for, by an email."""
MOST_REQUESTED = 3
"""For one account, within that time."""
MAILING_SECONDS = 20.0

ISSUED, MAILED, WAITING, REFUSED = STATUSES = ("issued", "mailed", "waiting", "refused")

_EMAIL_IN_DOUBT = (
    "A group's staff set this account's email, and it has rights beyond theirs. "
    "Import a list with that same email, or have an admin give the link."
)
_MESSAGE = """\
Open this link to sign in to Eights, where you submit your Crazy Eights bot:

{link}

It works once, within {life}, and gives you a new token in place of any that
you had. Lost it? Ask for another at {again}

If you did not expect this message, you can ignore it.
"""


@dataclass(frozen=True, slots=True)
class _Recipient:
    account: User
    listed_email: str | None
    """What the caller knows them by, which need not be the account's own."""

    @property
    def caveat(self) -> str | None:
        """For a link that was mailed. It doesn't give the account's address away."""
        if (self.account.email or "").casefold() == (self.listed_email or "").casefold():
            return None
        return (
            "It went to the account's own email, not the one on this group's list. An admin can change that."
        )

    def link(self, status: str, link: str | None = None, reason: str | None = None) -> "Link":
        return Link(self.account.name, self.listed_email, status, link, reason)


@dataclass(frozen=True, slots=True)
class Link:
    """What was done for one person."""

    name: str
    email: str | None
    status: str
    link: str | None = None
    """Known only at the moment it is issued."""
    reason: str | None = None


def issue_links(
    ctx: Context,
    user: User | None,
    base_url: str,
    group_id: str | None = None,
    names: Sequence[str] | None = None,
) -> list[Link]:
    """For the caller to hand out: to those named, or else to the group's members who have not signed in."""
    caller = require_user(user)
    with ctx.db.transaction() as conn:
        people = _recipients(conn, caller, group_id, names, mailing=False)
        reach = groups.reach_of(conn, [each.account.id for each in people])
        codes = {user_id: _new_code() for user_id in reach if may(caller, TAKE_OVER, reach[user_id])}
        store.add(conn, {digest(code): user_id for user_id, code in codes.items()}, caller.id, LIFE)
    return [
        each.link(ISSUED, f"{base_url}{PATH}?code={codes[each.account.id]}")
        if each.account.id in codes
        else each.link(REFUSED, reason=TAKE_OVER.refusal)
        for each in people
    ]


def mail_links(
    ctx: Context, user: User | None, group_id: str | None = None, names: Sequence[str] | None = None
) -> list[Link]:
    """To those named, or else to the group's members who have neither signed in nor been mailed.

    Each goes to the account's own email. Those left `waiting` after MAILING_SECONDS need another call.
    """
    with ctx.db.connection() as conn:
        people = _recipients(conn, require_user(user), group_id, names, mailing=True)
    done: list[Link] = []
    give_up_at, reason = time.monotonic() + MAILING_SECONDS, None
    try:
        with mail.connected(ctx.settings) as mailer:
            for person in people:
                problem = _mail(ctx, mailer, person.account, LIFE)
                done.append(person.link(REFUSED if problem else MAILED, reason=problem or person.caveat))
                if not problem and time.monotonic() > give_up_at:
                    break
    except Unavailable as refusal:
        if not any(each.status == MAILED for each in done):
            raise
        reason = refusal.detail
    return done + [each.link(WAITING, reason=reason) for each in people[len(done) :]]


def request_link(ctx: Context, email: str) -> None:
    """For whoever has lost theirs. Neither the answer nor its timing tells whether the email is known."""
    mail.require_mail(ctx.settings)
    with ctx.db.connection() as conn:
        people = [each for each in users.find_by_email(conn, email) if may(each, RECOVER_BY_MAIL)]
    for person in people:
        threading.Thread(target=_mail_requested, args=(ctx, person), daemon=True).start()


def user_of_link(ctx: Context, code: str) -> User:
    """Whom the link would sign in. It is not used up. Raises Forbidden."""
    with ctx.db.connection() as conn:
        return _user_of(conn, code)


def use_link(ctx: Context, code: str) -> Credentials:
    """Gives a new token, which ends the user's other links and sessions. Raises Forbidden."""
    with ctx.db.transaction() as conn:
        # An update waits for a roster's import before it takes the row, as a plain lock would not.
        store.note_use(conn, _user_of(conn, code).id)
        user = _user_of(conn, code)
        _, issuer_id = store.find(conn, digest(code.strip())) or (0, None)
        if issuer := issuer_id and users.get(conn, issuer_id):
            note_tokens_shown(conn, [user.id], issuer)
        else:
            exposure.note_token_mailed(conn, user.id)
        return issue_token(conn, user)


def links_csv(made: Sequence[Link]) -> Iterator[bytes]:
    """For a mail merge."""
    return stream_csv([each.name for each in fields(Link)], map(astuple, made))


def _user_of(conn: Connection, code: str) -> User:
    user_id, issuer_id = store.find(conn, digest(code.strip())) or (0, None)
    user = users.get(conn, user_id)
    if user and issuer_id:
        # The account may have gained rights since, or whoever saw the link lost theirs.
        issuer = users.get(conn, issuer_id)
        if not (
            issuer
            and not issuer.disabled
            and may(issuer, TAKE_OVER, groups.reach_of(conn, [user_id])[user_id])
        ):
            user = None
    elif user and not email_is_trusted(conn, user.id):
        user = None
    if user is None or user.disabled:
        raise Forbidden("This link has been used, or has expired. Ask for a new one.", field="code")
    return user


def _recipients(
    conn: Connection, caller: User, group_id: str | None, names: Sequence[str] | None, *, mailing: bool
) -> list[_Recipient]:
    if group_id is None:
        named = [find_to_take_over(conn, require_admin(caller), name) for name in names or ()]
        return [_Recipient(each, each.email) for each in named]
    members = groups.members(conn, find_group(conn, caller, group_id, RUN_GROUP).id)
    if names is None:
        chosen = [
            each
            for each in members
            if not (each.signed_in or each.user_id == caller.id or (mailing and each.link_mailed_at))
        ]
    else:
        by_name = {name_key(each.name): each for each in members}
        if unknown := [name for name in names if name_key(name) not in by_name]:
            raise Invalid({"members": f"The group has no member named '{unknown[0]}'."})
        chosen = [by_name[key] for key in dict.fromkeys(map(name_key, names))]
    accounts = users.by_ids(conn, [each.user_id for each in chosen])
    return [_Recipient(accounts[each.user_id], each.email) for each in chosen if each.user_id in accounts]


def _mail(
    ctx: Context, mailer: mail.Mailer, person: User, life: timedelta, code: str | None = None
) -> str | None:
    """Gives the reason if it was not sent. `code` is one that is stored already."""
    if person.email is None or person.disabled:
        return "This account has no email, or is disabled."
    with ctx.db.connection() as conn:
        if not email_is_trusted(conn, person.id):
            return _EMAIL_IN_DOUBT
        if code is None:
            store.add(conn, {digest(code := _new_code()): person.id}, None, life)
    text = _MESSAGE.format(
        link=f"{ctx.settings.public_url}{PATH}?code={code}",
        life=f"{life.days} days" if life.days else "an hour",
        again=f"{ctx.settings.public_url}{PATH}",
    )
    try:
        mailer.send(person.email, "Your link to sign in to Eights", text)
    except mail.Undeliverable as error:
        return str(error)
    with ctx.db.connection() as conn:
        store.note_mailing(conn, person.id)
    return None


def _mail_requested(ctx: Context, person: User) -> None:
    code = _new_code()
    with ctx.db.transaction() as conn:
        users.lock_user(conn, person.id)
        if store.count_expiring_within(conn, person.id, REQUESTED_LIFE) >= MOST_REQUESTED:
            return
        store.add(conn, {digest(code): person.id}, None, REQUESTED_LIFE)
    try:
        with mail.connected(ctx.settings) as mailer:
            reason = _mail(ctx, mailer, person, REQUESTED_LIFE, code)
    except Refusal as refusal:
        reason = refusal.detail
    if reason:
        log.warning("Could not mail a sign-in link: %s", reason)


def _new_code() -> str:
    return secrets.token_hex(16)
