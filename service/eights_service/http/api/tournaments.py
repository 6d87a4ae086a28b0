"""Routes for tournaments, their entrants and their matches."""

from flask import jsonify

from eights_service.http.api.outcomes import OutcomeQuery
from eights_service.http.api.plumbing import Access, Blueprint, PageQuery, WaitQuery, created, hold, page_of
from eights_service.http.api.plumbing.tidying import SUPERSEDED
from eights_service.http.schemas.fields import Boolean, Choice, Integer, Text
from eights_service.http.schemas.tournaments import (
    STATUSES,
    EntrantSchema,
    EntrySchema,
    ForecastSchema,
    MatchSchema,
    NewTournamentSchema,
    RulingSchema,
    TournamentChangeSchema,
    TournamentSchema,
)
from eights_service.model.errors import Invalid
from eights_service.model.outcomes import Outcome
from eights_service.model.paging import Page, Paging
from eights_service.model.users import User
from eights_service.operations.context import Context
from eights_service.operations.idempotency import IdempotencyKey
from eights_service.operations.tournaments import entering, forecasts, rulings, scheduling, viewing
from eights_service.operations.tournaments.terms import Proposal
from eights_service.operations.tournaments.viewing import Overview, SeatedMatch

blueprint = Blueprint("tournaments", "Scheduling tournaments, entering them, and following them.")

ONE = "/v1/tournaments/<id>"


class CreateQuery(WaitQuery):
    dry_run = Boolean(load_default=False, metadata=SUPERSEDED)
    expected_entrants = Integer(min=0, load_default=0, metadata=SUPERSEDED)


class TournamentsQuery(PageQuery):
    status = Choice(STATUSES, load_default=None)
    group = Text("Only those of the group with this id.", max_length=100, load_default=None)
    owner = Text("Only those that this user scheduled.", max_length=200, load_default=None)
    bot = Text("Only those that this bot is in: a name, or `name@2`.", max_length=200, load_default=None)


def describe_after(ctx: Context, user: User | None, id: str, wait: float) -> Overview:
    if wait:
        hold(wait, lambda: viewing.get_visible(ctx, user, id), lambda tournament: tournament.ends_a_wait)
    return viewing.describe(ctx, user, id)


@blueprint.post(
    "/v1/tournaments",
    Access.USER,
    query=CreateQuery,
    body=NewTournamentSchema,
    example={"name": "Spring cup", "entrants": ["greedy", "random"], "games_per_match": 200},
    idempotent=True,
    answer=TournamentSchema,
    status=201,
    problems=[404, 409],
)
def create_tournament(
    ctx: Context,
    user: User,
    body: Proposal,
    key: IdempotencyKey | None,
    wait: float,
    dry_run: bool,
    expected_entrants: int,
) -> object:
    """Schedule a tournament

    A player may schedule small ones among their own and house bots.
    """
    if dry_run:
        return jsonify(ForecastSchema().dump(forecasts.forecast(ctx, user, body, expected_entrants))), 200
    if expected_entrants:
        raise Invalid({"expected_entrants": "Only a dry run has this. Add dry_run=true."})
    id = scheduling.create(ctx, user, body, key)
    return created(describe_after(ctx, user, id, wait), ".get_tournament", id=id)


@blueprint.get("/v1/tournaments", Access.PUBLIC, query=TournamentsQuery, answer=page_of(TournamentSchema))
def list_tournaments(
    ctx: Context,
    user: User | None,
    paging: Paging,
    status: str | None,
    group: str | None,
    owner: str | None,
    bot: str | None,
) -> Page[Overview]:
    """List the tournaments, newest first"""
    return viewing.list_visible(ctx, user, paging, [status] if status else None, group, owner=owner, bot=bot)


@blueprint.get(ONE, Access.PUBLIC, query=WaitQuery, answer=TournamentSchema)
def get_tournament(ctx: Context, user: User | None, id: str, wait: float) -> Overview:
    """Show a tournament's settings, entrants and progress"""
    return describe_after(ctx, user, id, wait)


@blueprint.patch(
    ONE,
    Access.USER,
    body=TournamentChangeSchema,
    example={"games_per_match": 400},
    answer=TournamentSchema,
    problems=[409],
)
def change_tournament(ctx: Context, user: User, id: str, body: Proposal) -> Overview:
    """Change a tournament until it starts

    Each field given replaces the earlier one whole, `entrants` and `rules` too. A running ladder can still be
    given another `ends_at` or `cooldown_seconds`.
    """
    scheduling.change(ctx, user, id, body)
    return viewing.describe(ctx, user, id)


@blueprint.delete(ONE, Access.USER, status=204)
def delete_tournament(ctx: Context, user: User, id: str) -> None:
    """Delete a tournament with all its games

    For an admin, or whoever scheduled it.
    """
    scheduling.delete(ctx, user, id)


@blueprint.post(f"{ONE}/start", Access.USER, query=WaitQuery, answer=TournamentSchema, problems=[409])
def start_tournament(ctx: Context, user: User, id: str, wait: float) -> Overview:
    """Close the entries and start now"""
    scheduling.start_now(ctx, user, id)
    return describe_after(ctx, user, id, wait)


@blueprint.post(f"{ONE}/cancel", Access.USER, answer=TournamentSchema, problems=[409])
def cancel_tournament(ctx: Context, user: User, id: str) -> Overview:
    """Stop a tournament for good, keeping what is done"""
    scheduling.cancel(ctx, user, id)
    return viewing.describe(ctx, user, id)


@blueprint.post(
    f"{ONE}/entrants",
    Access.USER,
    body=EntrySchema,
    example={"bot": "greedy"},
    answer=EntrantSchema,
    status=201,
    problems=[409],
)
def join_tournament(ctx: Context, user: User, id: str, body: dict[str, str]) -> object:
    """Enter a bot

    Until the start, or a ladder's end. After that an admin may still add late work to a gauntlet, which meets
    the same cards.
    """
    return created(rulings.add_entrant(ctx, user, id, body["bot"]), ".get_tournament", id=id)


@blueprint.delete(f"{ONE}/entrants/<bot>", Access.USER, status=204, problems=[409])
def leave_tournament(ctx: Context, user: User, id: str, bot: str) -> None:
    """Take a bot out before the start, or out of a running ladder"""
    entering.leave(ctx, user, id, bot)


@blueprint.post(
    f"{ONE}/disqualifications",
    Access.USER,
    body=RulingSchema,
    answer=TournamentSchema,
    status=201,
    problems=[409],
)
def disqualify_entrant(ctx: Context, user: User, id: str, body: dict[str, str]) -> object:
    """Disqualify an entrant

    Its matches stop counting, for its opponents too. No game is deleted.
    """
    rulings.disqualify(ctx, user, id, **body)
    return created(viewing.describe(ctx, user, id), ".get_tournament", id=id)


@blueprint.delete(f"{ONE}/disqualifications/<bot>", Access.USER, status=204)
def reinstate_entrant(ctx: Context, user: User, id: str, bot: str) -> None:
    """Undo a disqualification

    The entrant's finished matches count again, and any that it still owes are played.
    """
    rulings.reinstate(ctx, user, id, bot)


@blueprint.post(
    f"{ONE}/redeals",
    Access.USER,
    query=WaitQuery,
    body=RulingSchema,
    answer=TournamentSchema,
    status=201,
    problems=[409],
)
def redeal_entrant(ctx: Context, user: User, id: str, body: dict[str, str], wait: float) -> object:
    """Have an entrant's matches played again on new deals

    The old games stop counting, and are kept.
    """
    rulings.redeal(ctx, user, id, **body)
    return created(describe_after(ctx, user, id, wait), ".get_tournament", id=id)


@blueprint.get(
    f"{ONE}/matches", Access.PUBLIC, query=OutcomeQuery, answer=page_of(MatchSchema), problems=[403]
)
def list_matches(
    ctx: Context, user: User | None, id: str, paging: Paging, bot: str | None, outcome: str | None
) -> Page[SeatedMatch]:
    """List a tournament's matches"""
    return viewing.list_matches(ctx, user, id, paging, bot, Outcome(outcome) if outcome else None)


@blueprint.get("/v1/matches/<id>", Access.PUBLIC, answer=MatchSchema)
def get_match(ctx: Context, user: User | None, id: str) -> SeatedMatch:
    """Show a match"""
    return viewing.get_match(ctx, user, id)
