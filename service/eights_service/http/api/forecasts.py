"""The route for a dry run."""

from eights_service.http.api.plumbing import Access, Blueprint
from eights_service.http.schemas.fields import Integer, Schema
from eights_service.http.schemas.tournaments import ForecastSchema, NewTournamentSchema
from eights_service.model.users import User
from eights_service.operations.context import Context
from eights_service.operations.tournaments import forecasts
from eights_service.operations.tournaments.terms import Proposal

blueprint = Blueprint("forecasts", "What a tournament would take, without scheduling it.")


class ForecastQuery(Schema):
    expected_entrants = Integer(
        "Reckon with at least this many entrants, some yet to join.", min=0, load_default=0
    )


@blueprint.post(
    "/v1/forecasts",
    Access.USER,
    query=ForecastQuery,
    body=NewTournamentSchema,
    example={"name": "Spring cup", "entrants": ["greedy", "random"], "games_per_match": 200},
    answer=ForecastSchema,
    problems=[404, 409],
)
def forecast_tournament(ctx: Context, user: User, body: Proposal, expected_entrants: int) -> object:
    """Check a tournament, and say what it would take

    It takes the body of `POST /v1/tournaments`, and schedules nothing.
    """
    return forecasts.forecast(ctx, user, body, expected_entrants)
