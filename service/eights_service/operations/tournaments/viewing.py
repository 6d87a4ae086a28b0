"""Reading tournaments and their matches, as far as a user may see them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from eights.engine.deals import seed_sha256
from eights.references import BotReference
from eights_service.model.errors import Invalid, NotFound
from eights_service.model.names import name_key
from eights_service.model.outcomes import Outcome
from eights_service.model.paging import Page, Paging
from eights_service.model.users import User
from eights_service.operations.access import (
    SEE_ALL,
    SEE_CARDS_EARLY,
    SEE_ENTRANT,
    SEE_UNREVEALED,
    Permission,
    may,
    owner_as_seen,
    require,
    require_reader,
    require_user,
    viewer,
)
from eights_service.operations.context import Context
from eights_service.store import entrants, extensions, matches, teams, tournaments
from eights_service.store.database import Connection
from eights_service.store.entrants import Entrant as Entrant
from eights_service.store.matches import Match as Match
from eights_service.store.tournaments import Status as Status
from eights_service.store.tournaments import Tournament as Tournament

_ID = re.compile(r"[0-9a-z]{1,32}")
_MATCH_ID = re.compile(r"[1-9][0-9]{0,17}")


@dataclass(frozen=True, slots=True)
class ShownRedeal:
    number: int
    entrant: Entrant
    reason: str
    created_at: datetime
    seed_sha256: str
    seed: str | None


@dataclass(frozen=True, slots=True)
class Overview:
    """A tournament as one user may see it. Show `seed` from here, never the tournament's own."""

    tournament: Tournament
    everyone: list[Entrant]
    redeals: list[ShownRedeal]
    seed: str | None

    @property
    def seed_sha256(self) -> str:
        return seed_sha256(self.tournament.seed)

    @property
    def entrants(self) -> list[Entrant]:
        return [each for each in self.everyone if each.plays and not each.baseline]

    @property
    def baselines(self) -> list[Entrant]:
        return [each for each in self.everyone if each.plays and each.baseline]

    @property
    def excluded(self) -> list[Entrant]:
        return [each for each in self.everyone if each.excluded_reason is not None]

    @property
    def disqualified(self) -> list[Entrant]:
        return [each for each in self.everyone if each.disqualified_reason is not None]


@dataclass(frozen=True, slots=True)
class SeatedMatch:
    match: Match
    entrants: list[Entrant]
    """In the order of `match.entrant_ids`."""


def _revealed_seed(user: User | None, tournament: Tournament) -> str | None:
    """Secret from everyone until it has finished or been cancelled. One that failed may yet be retried."""
    return tournament.seed if _is_revealed(user, tournament, 0) else None


def _is_revealed(user: User | None, tournament: Tournament, redeal: int) -> bool:
    over = tournament.status in ("finished", "cancelled") or redeal < tournament.seeds_revealed
    return over and sees_results(user, tournament)


def get_visible(ctx: Context, user: User | None, tournament_id: str) -> Tournament:
    """Raises NotFound, too, for a private tournament that is none of the user's business."""
    require_reader(ctx, user)
    with ctx.db.connection() as conn:
        return find_visible(conn, user, tournament_id)


def find_visible(conn: Connection, user: User | None, tournament_id: str) -> Tournament:
    return _known(conn, user, tournaments.get(conn, _checked(tournament_id), for_show=True))


def sees_results(user: User | None, tournament: Tournament) -> bool:
    """Whether the user may see its matches and games, and all that would give them away."""
    return all(may(user, each, tournament) for each in (SEE_ALL, *_embargoes(tournament)))


def get_with_results(ctx: Context, user: User | None, tournament_id: str) -> Tournament:
    """Raises Forbidden unless `sees_results`."""
    tournament = get_permitted(ctx, user, SEE_ALL, tournament_id)
    for embargo in _embargoes(tournament):
        require(user, embargo, tournament)
    return tournament


def get_with_games(ctx: Context, user: User | None, tournament_id: str) -> Tournament:
    """As `get_with_results`, but also for a student whose own games have been released."""
    tournament = get_visible(ctx, user, tournament_id)
    released = sees_released_games(ctx, user, tournament)
    return tournament if released else get_with_results(ctx, user, tournament_id)


def sees_released_games(ctx: Context, user: User | None, tournament: Tournament) -> bool:
    """Whether the user sees their own games in a private tournament, and no others."""
    if may(user, SEE_ALL, tournament):
        return False
    with ctx.db.connection() as conn:
        return _released_entrants(conn, user, tournament) is not None


def _embargoes(tournament: Tournament) -> list[Permission[Tournament]]:
    return [SEE_UNREVEALED] * tournament.results_hidden + [SEE_CARDS_EARLY] * tournament.extended


def _released_entrants(conn: Connection, user: User | None, tournament: Tournament) -> set[int] | None:
    """The ids of a student's entrants in a private tournament, if they may see those games now."""
    if user is None or may(user, SEE_ALL, tournament) or _embargoes(tournament):
        return None
    if not (extensions.is_released(conn, tournament.id, user.id) and _knows(conn, user, tournament)):
        return None
    return teams.credited_entrants(conn, tournament.id, user.id)


def lock_visible(conn: Connection, user: User | None, tournament_id: str) -> Tournament:
    """For a change: needs a user, and holds the tournament until the transaction ends."""
    require_user(user)
    return _known(conn, user, tournaments.lock(conn, _checked(tournament_id)))


def get_permitted(
    ctx: Context, user: User | None, permission: Permission[Tournament], tournament_id: str
) -> Tournament:
    tournament = get_visible(ctx, user, tournament_id)
    require(user, permission, tournament)
    return tournament


def lock_permitted(
    conn: Connection, user: User | None, permission: Permission[Tournament], tournament_id: str
) -> Tournament:
    tournament = lock_visible(conn, user, tournament_id)
    require(user, permission, tournament)
    return tournament


def describe(ctx: Context, user: User | None, tournament_id: str) -> Overview:
    tournament = get_visible(ctx, user, tournament_id)
    with ctx.db.connection() as conn:
        return _overviews(conn, user, [tournament])[0]


def list_visible(
    ctx: Context,
    user: User | None,
    paging: Paging,
    statuses: Sequence[str] | None = None,
    group: str | None = None,
    *,
    owner: str | None = None,
    bot: str | None = None,
) -> Page[Overview]:
    """Newest first. `bot` keeps those in which the user can see that it is entered."""
    require_reader(ctx, user)
    try:
        entered = None if bot is None else BotReference.parse(bot)
    except ValueError as error:
        raise Invalid({"bot": str(error)}) from None
    with ctx.db.connection() as conn:
        rows = tournaments.newest_first(
            conn,
            viewer(user),
            statuses=list(statuses) if statuses else None,
            group_id=group,
            owner=owner,
            bot=entered,
            before=paging.cursor,
            limit=paging.fetch,
        )
        page = paging.page(rows, lambda tournament: tournament.position)
        return Page(_overviews(conn, user, page.items), page.cursor)


def list_matches(
    ctx: Context,
    user: User | None,
    tournament_id: str,
    paging: Paging,
    bot: str | None = None,
    outcome: Outcome | None = None,
) -> Page[SeatedMatch]:
    """In the order in which they were laid out. `bot` is a name, or name@version, and `outcome` is its."""
    tournament = get_visible(ctx, user, tournament_id)
    with ctx.db.connection() as conn:
        released = _released_entrants(conn, user, tournament)
    if released is None:
        get_with_results(ctx, user, tournament_id)
    with ctx.db.connection() as conn:
        with_any = None
        if bot is not None:
            with_any = [
                each.id for each in named(entrants.of_tournament(conn, tournament.id, former_too=True), bot)
            ]
        if released is not None:
            with_any = [each for each in released if with_any is None or each in with_any]
        rows = matches.of_tournament(
            conn,
            tournament.id,
            with_any=with_any,
            outcome=outcome,
            after=paging.cursor or 0,
            limit=paging.fetch,
        )
        page = paging.page(rows, lambda match: match.id)
        return Page(_seated(conn, page.items), page.cursor)


def get_match(ctx: Context, user: User | None, match_id: str) -> SeatedMatch:
    require_reader(ctx, user)
    with ctx.db.connection() as conn:
        match = matches.get(conn, int(match_id)) if _MATCH_ID.fullmatch(match_id) else None
        tournament = tournaments.get(conn, match.tournament_id) if match else None
        if match is None or tournament is None or not _sees_match(conn, user, tournament, match):
            raise NotFound("There is no such match.")
        return _seated(conn, [match])[0]


def named(everyone: Sequence[Entrant], reference: str) -> list[Entrant]:
    """The entrants that a bot's name, or name@version, stands for."""
    try:
        name, version = BotReference.parse(reference)
    except ValueError:
        return []
    key = name_key(name)
    return [each for each in everyone if name_key(each.bot) == key and version in (None, each.version)]


def _checked(tournament_id: str) -> str:
    if not _ID.fullmatch(tournament_id):
        raise NotFound("There is no such tournament.")
    return tournament_id


def _known(conn: Connection, user: User | None, tournament: Tournament | None) -> Tournament:
    if tournament is None or not _knows(conn, user, tournament):
        raise NotFound("There is no such tournament.")
    return tournament


def _knows(conn: Connection, user: User | None, tournament: Tournament) -> bool:
    return may(user, SEE_ALL, tournament) or tournaments.is_known_to(conn, tournament.id, viewer(user))


def _sees_match(conn: Connection, user: User | None, tournament: Tournament, match: Match) -> bool:
    released = _released_entrants(conn, user, tournament)
    return sees_results(user, tournament) if released is None else not released.isdisjoint(match.entrant_ids)


def _seated(conn: Connection, some: Sequence[Match]) -> list[SeatedMatch]:
    ids = list({entrant_id for match in some for entrant_id in match.entrant_ids})
    by_id = {entrant.id: entrant for entrant in entrants.by_ids(conn, ids)}
    # An entrant is missing only if the tournament has just been deleted.
    return [
        SeatedMatch(match, [by_id[each] for each in match.entrant_ids if each in by_id]) for match in some
    ]


def _overviews(conn: Connection, user: User | None, some: Sequence[Tournament]) -> list[Overview]:
    by_id = {tournament.id: tournament for tournament in some}
    shown: defaultdict[str, dict[int, Entrant]] = defaultdict(dict)
    for entrant in entrants.of_tournaments(conn, list(by_id), former_too=True):
        if entrant.baseline or may(user, SEE_ENTRANT, (by_id[entrant.tournament_id], entrant)):
            owner = owner_as_seen(user, by_id[entrant.tournament_id], entrant)
            shown[entrant.tournament_id][entrant.id] = replace(entrant, owner=owner)
    redeals: defaultdict[str, list[ShownRedeal]] = defaultdict(list)
    for redeal in matches.redeals_of(conn, list(by_id)):
        if whose := shown[redeal.tournament_id].get(redeal.entrant_id):
            revealed = _is_revealed(user, by_id[redeal.tournament_id], redeal.number)
            redeals[redeal.tournament_id].append(
                ShownRedeal(
                    redeal.number,
                    whose,
                    redeal.reason,
                    redeal.created_at,
                    seed_sha256(redeal.seed),
                    redeal.seed if revealed else None,
                )
            )
    return [
        Overview(
            replace(each, owner=user.name) if user and user.id == each.owner_id else each,
            [one for one in shown[each.id].values() if not one.former],
            redeals[each.id],
            _revealed_seed(user, each),
        )
        for each in some
    ]
