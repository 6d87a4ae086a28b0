"""The route that a bot with no address polls."""

from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from flask import Response
from marshmallow import ValidationError, fields, post_load

from eights_service.http.api.plumbing import Access, Blueprint
from eights_service.http.api.plumbing.waiting import MAX_WAIT_SECONDS, is_awaited, waiting_place
from eights_service.http.schemas.fields import Integer, Number, Schema, Text
from eights_service.http.schemas.rules import whole_rules
from eights_service.http.serving import uncount_request
from eights_service.model.users import User
from eights_service.operations.context import Context
from eights_service.operations.dialling.polling import Poll
from eights_service.operations.dialling.relay import Answer

blueprint = Blueprint("dialling in", "For a bot that has no address: it asks the server for its turns.")


class PollQuery(Schema):
    wait = Number("How many seconds to wait for a request.", min=0, max=MAX_WAIT_SECONDS, load_default=0)
    poller = Text(
        "Any name for this loop, where several poll for one bot. Each holds one request at a time.",
        max_length=64,
        load_default="",
    )


@dataclass(frozen=True, slots=True)
class _Answered:
    request_id: str
    answer: Answer


class _UncheckedList(fields.List[Any]):
    """What is in the list is for the game to judge: a wrong move is a fault, not a refusal."""

    def _deserialize(self, value: Any, attr: str | None, data: Any, **kwargs: Any) -> list[Any]:
        if not isinstance(value, list):
            raise self.make_error("invalid")
        return value


class PollSchema(Schema):
    """Empty, or the `id` of the request before with its `moves` or an `error`."""

    id = Text("Of the request that this answers.", max_length=100)
    moves = _UncheckedList(
        fields.Raw(),
        metadata={"description": 'One for each turn, in order: a move, or `{"error": "why it has none"}`.'},
    )
    turn_fields = _UncheckedList(
        fields.String(),
        allow_none=True,
        metadata={"description": "The fields of a turn that the bot reads. Later turns may lack the others."},
    )
    error = Text("Why the bot has no moves. It forfeits the request's games.", max_length=10_000)

    @post_load
    def _record(self, given: dict[str, Any], **_: Any) -> _Answered | None:
        if not given:
            return None
        if "id" not in given:
            raise ValidationError("Give the `id` of the request that this answers.", "id")
        if ("moves" in given) == ("error" in given):
            raise ValidationError("Give `moves`, or else an `error`.", "moves")
        return _Answered(given.pop("id"), Answer(**given))


class PollSubjectSchema(Schema):
    version = Integer("The version that is being asked.", required=True)
    tournament = Text("Null for an admission.", required=True, allow_none=True)


class PolledRequestSchema(Schema):
    """A request of the HTTP bot protocol, which openapi/bot-protocol.json describes in full."""

    id = Text("To send back with the moves.", required=True)
    about = fields.Nested(PollSubjectSchema, required=True)
    protocol = Integer(required=True)
    time_limit_ms = Integer("For all the turns, from when this was sent.", required=True)
    rules = whole_rules()
    turns = fields.List(fields.Dict(), required=True)


@blueprint.post(
    "/v1/bots/<name>/poll",
    Access.USER,
    query=PollQuery,
    body=PollSchema,
    answer=PolledRequestSchema,
    also={204: None},
    problems=[409],
)
def poll_bot(ctx: Context, user: User, name: str, body: _Answered | None, wait: float, poller: str) -> object:
    """Answer a bot's last request, and get its next

    For the owner of a bot submitted with `connect`. A 204 means that no request came in time: poll again.
    After any failure, send the same body again; a repeated or late answer is ignored. A poll that brings an
    answer in time does not count towards the request rate.
    """
    poll = Poll(ctx, user, name, poller)
    if body and poll.answer(body.request_id, body.answer):
        uncount_request(user)
    with waiting_place() as found:
        request = poll.next_request(wait if found else 0, is_awaited)
    return Response(request, mimetype="application/json") if request else (None, HTTPStatus.NO_CONTENT)
