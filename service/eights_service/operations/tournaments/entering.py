"""Entering bots: what a name stands for, who may enter it, and joining and leaving before the start."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from eights_service.config.limits import Limits
from eights_service.model.errors import Conflict, Forbidden, Invalid, NotFound
from eights_service.model.names import name_key
from eights_service.model.users import User
from eights_service.operations.access import require_user
from eights_service.operations.context import Context
from eights_service.operations.tournaments.layout import Size
from eights_service.operations.tournaments.viewing import lock_visible, manages, named, sees_entrant
from eights_service.store import candidates, entrants, tournaments
from eights_service.store.candidates import Candidate
from eights_service.store.database import Connection
from eights_service.store.entrants import Entrant, Entry
from eights_service.store.tournaments import Terms, Tournament

_VERSION = re.compile(r"[1-9][0-9]{0,8}")


@dataclass(frozen=True, slots=True)
class NewEntrant:
    """A bot that may be entered, and the field of the request that named it."""

    field: str
    candidate: Candidate
    asked_version_id: int | None
    baseline: bool

    @property
    def entry(self) -> Entry:
        return Entry(self.candidate.bot_id, self.asked_version_id, self.baseline)


def look_up_entries(
    conn: Connection, user: User, terms: Terms, field: str, references: Sequence[str]
) -> list[NewEntrant]:
    """Looks up the names, or names@version, given in a field. Raises Invalid, naming each that won't do."""
    parts = [reference.strip().partition("@") for reference in references]
    asked = [
        (name_key(name), int(number) if _VERSION.fullmatch(number) else None) for name, _, number in parts
    ]
    newcomers, errors = [], []
    for (name, at, number), found in zip(parts, candidates.look_up(conn, asked), strict=True):
        if at and not _VERSION.fullmatch(number):
            errors.append(f"In '{name}@{number}' a version's number must follow the @, as in {name}@2.")
        elif found is None:
            errors.append(f"There is no bot named '{name}'.")
        elif error := _entry_error(user, terms, found, number):
            errors.append(error)
        else:
            newcomers.append(NewEntrant(field, found, found.version_id if at else None, field == "baselines"))
    if errors:
        raise Invalid({field: in_brief(errors)})
    return newcomers


def in_brief(errors: Sequence[str], shown: int = 10) -> str:
    rest = len(errors) - shown
    return " ".join(errors[:shown]) + (f" And {rest:,} more." if rest > 0 else "")


def kind_error(terms: Terms, bot: str, kind: str) -> str | None:
    if kind in terms.allowed_kinds:
        return None
    return f"'{bot}' is of the kind {kind}, and allowed_kinds has only {' and '.join(terms.allowed_kinds)}."


def _entry_error(user: User, terms: Terms, found: Candidate, number: str) -> str | None:
    if not user.is_admin and found.owner_id not in (None, user.id):
        return f"'{found.bot}' belongs to someone else. A player may enter their own bots and house bots."
    if found.retired:
        return f"'{found.bot}' is retired."
    if number and found.version_id is None:
        return f"'{found.bot}' has no version {number}."
    if found.version_id is None:
        return f"Every version of '{found.bot}' was rejected. Mend it, and submit it again."
    if found.status == "rejected":
        return f"Version {number} of '{found.bot}' was rejected."
    return kind_error(terms, found.bot, found.kind)


def enter(conn: Connection, limits: Limits, user: User, tournament_id: str, bot: str) -> Entrant:
    """Enters a bot before the start, in the caller's transaction. Entering it again is harmless."""
    tournament = lock_visible(conn, user, tournament_id)
    manager = manages(user, tournament)
    if not (manager or tournament.open):
        raise Forbidden("This tournament is not open: only whoever scheduled it may enter bots.")
    _require_entries_open(tournament)
    [newcomer] = look_up_entries(conn, user, tournament, "bot", [bot])
    everyone = entrants.of_tournament(conn, tournament.id)
    same_bot = [each for each in everyone if each.bot_id == newcomer.candidate.bot_id]
    for each in same_bot:
        if each.asked_version_id == newcomer.asked_version_id:
            if each.baseline:
                raise Conflict(f"'{each.bot}' is a baseline of this gauntlet.")
            return each
    if not manager:
        # A player who names another version of their bot has changed their mind, not made a second entry.
        replaced = [each for each in same_bot if not each.baseline]
        everyone = [each for each in everyone if each not in replaced]
        _check_own_entry(user, tournament, newcomer.candidate, everyone)
        entrants.remove(conn, [each.id for each in replaced])
    size = Size.of(tournament, [*everyone, newcomer])
    try:
        # Only an admin can open a tournament, and so has agreed to whoever joins it.
        size.check_limits(limits, by_admin=user.is_admin or tournament.open)
    except Invalid as refusal:
        raise Conflict(" ".join(["The tournament is full.", *refusal.errors.values()])) from None
    added = entrants.add(conn, tournament.id, [newcomer.entry])
    tournaments.set_planned_games(conn, tournament.id, size.games)
    return entrants.by_ids(conn, added)[0]


def leave(ctx: Context, user: User | None, tournament_id: str, bot: str) -> None:
    """A bare name takes out every entry of that bot."""
    with ctx.db.transaction() as conn:
        tournament = lock_visible(conn, user, tournament_id)
        player = require_user(user)
        everyone = entrants.of_tournament(conn, tournament.id)
        leaving = [each for each in named(everyone, bot) if not each.baseline]
        if not (leaving and sees_entrant(user, tournament, leaving[0])):
            raise NotFound(f"'{bot}' is not an entrant of this tournament.")
        if not (manages(user, tournament) or (tournament.open and leaving[0].owner_id == player.id)):
            raise Forbidden("A player may only take their own bots out, and only from an open tournament.")
        _require_entries_open(tournament)
        entrants.remove(conn, [each.id for each in leaving])
        staying = [each for each in everyone if each not in leaving]
        tournaments.set_planned_games(conn, tournament.id, Size.of(tournament, staying).games)


def _require_entries_open(tournament: Tournament) -> None:
    if tournament.due:
        raise Conflict(f"Entries closed at {tournament.starts_at:%Y-%m-%d %H:%M:%S} UTC.")
    if tournament.status != "scheduled":
        raise Conflict(f"Entries are closed: the tournament's status is {tournament.status}.")


def _check_own_entry(user: User, tournament: Tournament, found: Candidate, everyone: list[Entrant]) -> None:
    if found.owner_id != user.id:
        raise Invalid({"bot": "A player may enter only their own bots in an open tournament."})
    entered = [f"'{each.bot}'" for each in everyone if each.owner_id == user.id and not each.baseline]
    if len(entered) >= tournament.entries_per_player:
        raise Conflict(
            f"You have entered {', '.join(entered)}, and a player may enter {tournament.entries_per_player}."
            " Submit a new version under the same name, or leave the tournament first."
        )
