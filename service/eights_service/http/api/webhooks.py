"""Routes for a tournament's webhooks."""

from typing import Any

from eights_service.http.api.plumbing import Access, Blueprint, PageQuery, created, page_of
from eights_service.http.schemas.webhooks import NewWebhookSchema, WebhookSchema
from eights_service.model.paging import Page, Paging
from eights_service.model.users import User
from eights_service.operations.context import Context
from eights_service.operations.webhooks import registry
from eights_service.operations.webhooks.registry import Webhook

blueprint = Blueprint("webhooks", "URLs that are told of a tournament's events. For its organiser.")

_ALL = "/v1/tournaments/<id>/webhooks"


@blueprint.post(_ALL, Access.USER, body=NewWebhookSchema, answer=WebhookSchema, status=201, problems=[409])
def add_webhook(ctx: Context, user: User, id: str, body: dict[str, Any]) -> object:
    """Add a webhook

    It is told of the verdicts on entrants' new versions, of a ladder's changes of rank, and of the end.
    """
    made = registry.add_webhook(ctx, user, id, **body)
    return created(made, ".get_webhook", id=id, webhook=made.id)


@blueprint.get(_ALL, Access.USER, query=PageQuery, answer=page_of(WebhookSchema))
def list_webhooks(ctx: Context, user: User, id: str, paging: Paging) -> Page[Webhook]:
    """List a tournament's webhooks"""
    return paging.slice(registry.list_webhooks(ctx, user, id))


@blueprint.get(f"{_ALL}/<webhook>", Access.USER, answer=WebhookSchema)
def get_webhook(ctx: Context, user: User, id: str, webhook: str) -> Webhook:
    """Show a webhook, and how its last message fared"""
    return registry.get_webhook(ctx, user, id, webhook)


@blueprint.delete(f"{_ALL}/<webhook>", Access.USER, status=204)
def remove_webhook(ctx: Context, user: User, id: str, webhook: str) -> None:
    """Remove a webhook"""
    registry.remove_webhook(ctx, user, id, webhook)
