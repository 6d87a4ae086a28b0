"""Entering bots: what a name stands for, who may enter it, and joining and leaving."""

from collections.abc import Sequence
from dataclasses import dataclass

from eights.formats.terms import Terms
from eights.kinds import KINDS
from eights.references import BotReference
from eights_service.config.limits import Limits
from eights_service.model.errors import Conflict, Invalid, NotFound
from eights_service.model.users import User
from eights_service.operations.access import (
    ENTER_BOT,
    JOIN,
    MANAGE_TOURNAMENT,
    OWN_BOT,
    SCHEDULE_LARGE,
    SEE_ENTRANT,
    WITHDRAW,
    may,
    require,
)
from eights_service.operations.context import Context
from eights_service.operations.tournaments.lifecycle import advance
from eights_service.operations.tournaments.sizes import Headcount
from eights_service.operations.tournaments.viewing import lock_permitted, lock_visible, named
from eights_service.store import entrants, extensions, pins, teams, tournaments
from eights_service.store.database import Connection
from eights_service.store.entrants import Entrant, Entry
from eights_service.store.pins import NamedVersion
from eights_service.store.tournaments import Tournament


@dataclass(frozen=True, slots=True)
class NewEntrant:
    """A bot that may be entered, and the field of the request that named it."""

    field: str
    found: NamedVersion
    asked_version_id: int | None
    baseline: bool

    @property
    def entry(self) -> Entry:
        return Entry(self.found.bot_id, self.asked_version_id, self.baseline)


def look_up_entries(
    conn: Connection, user: User, terms: Terms, field: str, references: Sequence[str]
) -> list[NewEntrant]:
    """Looks up the names, or names@version, given in a field. Raises Invalid, naming each that won't do."""
    asked, errors = [], []
    for text in references:
        try:
            asked.append(BotReference.parse(text))
        except ValueError as error:
            errors.append(str(error))
    newcomers = []
    for (name, number), found in zip(asked, pins.look_up(conn, asked), strict=True):
        if found is None:
            errors.append(f"There is no bot named '{name}'.")
        elif reason := _entry_error(user, terms, found, number):
            errors.append(reason)
        else:
            newcomers.append(
                NewEntrant(field, found, found.version_id if number else None, field == "baselines")
            )
    if errors:
        raise Invalid({field: in_brief(errors)})
    return newcomers


def in_brief(errors: Sequence[str], shown: int = 10) -> str:
    rest = len(errors) - shown
    return " ".join(errors[:shown]) + (f" And {rest:,} more." if rest > 0 else "")


def kind_error(terms: Terms, bot: str, kind: str) -> str | None:
    if (kind := KINDS[kind].public_name) in terms.allowed_kinds:
        return None
    return f"'{bot}' is of the kind {kind}, and allowed_kinds has only {' and '.join(terms.allowed_kinds)}."


def _entry_error(user: User, terms: Terms, found: NamedVersion, number: int | None) -> str | None:
    if not may(user, ENTER_BOT, (terms, found)):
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


def enter(
    conn: Connection, limits: Limits, user: User, tournament_id: str, bot: str, *, repin: bool = False
) -> Entrant:
    """Enters a bot, in the caller's transaction. Wake a worker afterwards.

    An entry that it has stays as it is, pinned or not, unless the caller means to `repin` it.
    """
    tournament = lock_permitted(conn, user, JOIN, tournament_id)
    if not _has_extension(conn, user, tournament):
        _require_entries_open(tournament)
    [newcomer] = look_up_entries(conn, user, tournament, "bot", [bot])
    everyone = entrants.of_tournament(conn, tournament.id)
    same_bot = [each for each in everyone if each.bot_id == newcomer.found.bot_id]
    is_player = not may(user, MANAGE_TOURNAMENT, tournament)
    for each in same_bot:
        if each.asked_version_id == newcomer.asked_version_id or (is_player and not (repin or each.baseline)):
            if each.baseline:
                raise Conflict(f"'{each.bot}' is a baseline of this gauntlet.", field="bot")
            return each
    replaced = []
    if is_player:
        # A player who names another version of their bot has changed their mind, not made a second entry.
        replaced = [each for each in same_bot if not each.baseline]
        everyone = [each for each in everyone if each not in replaced]
        _check_own_entry(conn, user, tournament, newcomer.found, everyone)
        _refuse_if_disqualified(replaced)
    if replaced and tournament.following and newcomer.asked_version_id and newcomer.found.status != "ready":
        # The entry would have nothing to play, and would lose its row for good if the version were rejected.
        raise Conflict(
            f"Version {newcomer.found.version} of '{newcomer.found.bot}' is still being checked. "
            "Try again shortly.",
            field="bot",
        )
    headcount = Headcount.of(tournament.format, [*everyone, newcomer])
    try:
        headcount.check_limits(limits, large=may(user, SCHEDULE_LARGE, tournament))
    except Invalid as refusal:
        raise Conflict(" ".join(["The tournament is full.", *refusal.errors.values()])) from None

    if replaced:
        entry_id = replaced[0].entry_id
        entrants.set_asked_version(conn, replaced[0].id, newcomer.asked_version_id)
        entrants.remove(conn, [each.id for each in replaced[1:]])
    else:
        [entry_id] = entrants.add(conn, tournament.id, [newcomer.entry])
        if tournament.extended:
            extensions.set_excluded(conn, entry_id, extensions.WAITS)
            teams.credit_as_at_close(conn, entry_id)
    if tournament.group:
        teams.share_bot(conn, newcomer.found.bot_id, tournament.group)
    _take_effect(conn, limits, tournament, headcount, {entry_id, *(each.entry_id for each in replaced)})
    return next(each for each in entrants.of_tournament(conn, tournament.id) if each.entry_id == entry_id)


def leave(ctx: Context, user: User | None, tournament_id: str, bot: str, *, exact: bool = False) -> None:
    """A bare name takes out every entry of that bot, or with `exact` only the one that follows its newest."""
    with ctx.db.transaction() as conn:
        tournament = lock_visible(conn, user, tournament_id)
        everyone = entrants.of_tournament(conn, tournament.id)
        leaving = [each for each in named(everyone, bot) if not each.baseline]
        if exact and "@" not in bot:
            leaving = [each for each in leaving if each.asked_version_id is None]
        if not (leaving and may(user, SEE_ENTRANT, (tournament, leaving[0]))):
            raise NotFound(f"'{bot}' is not an entrant of this tournament.")
        require(user, WITHDRAW, (tournament, leaving[0]))
        if any(each.version_id for each in leaving) or not _has_extension(conn, user, tournament):
            _require_entries_open(tournament)
        _refuse_if_disqualified(leaving)
        entrants.remove(conn, [each.id for each in leaving])
        staying = Headcount.of(tournament.format, [each for each in everyone if each not in leaving])
        _take_effect(conn, ctx.settings.limits, tournament, staying, {each.entry_id for each in leaving})
    ctx.wake("play")


def _take_effect(
    conn: Connection, limits: Limits, tournament: Tournament, headcount: Headcount, changed: set[int]
) -> None:
    if tournament.started_at is None:
        tournaments.set_planned_games(conn, tournament.id, headcount.size.games)
    else:
        advance(conn, tournament.id, limits=limits, changed=changed)


def _has_extension(conn: Connection, user: User | None, tournament: Tournament) -> bool:
    """Whether the user's own deadline is still to come, though the tournament's has passed."""
    if user is None or not tournament.due or tournament.status not in ("scheduled", "running"):
        return False
    granted = extensions.of_tournament(conn, tournament.id)
    return any(each.user_id == user.id and each.deadline > tournament.read_at for each in granted)


def _require_entries_open(tournament: Tournament) -> None:
    if tournament.takes_entries:
        return
    if tournament.entrants_from and tournament.started_at is None:
        raise Conflict("This is a final: its entrants come from entrants_from.")
    closed_at = tournament.ends_at if tournament.format.is_ladder else tournament.starts_at
    if closed_at and closed_at <= tournament.read_at:
        raise Conflict(f"Entries closed at {closed_at:%Y-%m-%d %H:%M:%S} UTC.")
    raise Conflict(f"Entries are closed: the tournament's status is {tournament.status}.")


def _refuse_if_disqualified(some: Sequence[Entrant]) -> None:
    """Leaving a ladder and joining it again would undo the ruling."""
    for each in some:
        if each.disqualified_reason is not None:
            raise Conflict(f"'{each.bot}' is disqualified, and stays so until it is reinstated.", field="bot")


def _check_own_entry(
    conn: Connection, user: User, tournament: Tournament, found: NamedVersion, everyone: list[Entrant]
) -> None:
    if not may(user, OWN_BOT, found):
        raise Invalid({"bot": "A player may enter only their own bots in an open tournament."})
    member = user.membership(tournament.group)
    if member and found.team_id not in (None, member.team_id):
        raise Invalid({"bot": f"'{found.bot}' is shared with a team of another group. Use another name."})
    ours = teams.credited_entrants(conn, tournament.id, user.id) if member else ()
    own = [each for each in everyone if may(user, OWN_BOT, each) or each.id in ours]
    entered = [f"'{each.bot}'" for each in own if not each.baseline]
    if len(entered) >= tournament.entries_per_player:
        raise Conflict(
            f"You have entered {', '.join(entered)}, and a {'team' if member and member.team else 'player'} "
            f"may enter {tournament.entries_per_player}."
            " Submit a new version under the same name, or leave the tournament first.",
            field="bot",
        )
