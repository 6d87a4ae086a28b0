"""Webhooks, as they are sent and shown."""

from marshmallow import fields, validate

from eights.arena.endpoints.addresses import MAX_URL_LENGTH
from eights_service.http.schemas.fields import Choice, Schema, Text, Time
from eights_service.operations.webhooks.registry import EVENTS


class NewWebhookSchema(Schema):
    url = Text("Where to POST each event.", min_length=1, max_length=MAX_URL_LENGTH, required=True)
    secret = Text("Signs the messages (Standard Webhooks). One is made if none is given.", max_length=200)
    events = fields.List(
        Choice(EVENTS),
        validate=validate.Length(1, len(EVENTS)),
        metadata={"description": "What to be told of; everything, if left out."},
    )


class WebhookSchema(Schema):
    id = Text(required=True)
    url = Text(required=True)
    secret = Text(required=True)
    events = fields.List(Choice(EVENTS), required=True)
    owner = Text("Who added it.", required=True)
    created_at = Time(required=True)
    delivered_at = Time("When it last took a message.", required=True, allow_none=True)
    last_error = Text("Why it has taken none since.", required=True, allow_none=True)
