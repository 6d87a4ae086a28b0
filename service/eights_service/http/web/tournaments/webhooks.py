"""The organiser's page for a tournament's webhooks."""

from flask import Blueprint, url_for
from flask.typing import ResponseReturnValue

from eights_service.http.schemas.webhooks import NewWebhookSchema
from eights_service.http.serving import current_context
from eights_service.http.web.forms import Form, load_form, see_other
from eights_service.http.web.tournaments.pages import render_tournament_page
from eights_service.http.web.visitors import visitor
from eights_service.operations.tournaments import viewing
from eights_service.operations.webhooks import registry

blueprint = Blueprint("webhooks", __name__, url_prefix="/tournaments/<tournament_id>/webhooks")

_LABELS = dict(zip(registry.EVENTS, ("Admissions", "A ladder's changes of rank", "The end"), strict=True))


@blueprint.get("")
def show(tournament_id: str) -> str:
    return _page(tournament_id, Form.blank({"events": list(registry.EVENTS)}))


@blueprint.post("")
def add(tournament_id: str) -> ResponseReturnValue:
    form = Form.sent("url", "events")
    with form.catching():
        events = form.values.getlist("events")
        mistakes = form.blanks("url") | ({} if events else {"events": "Choose at least one."})
        given = load_form(NewWebhookSchema(), {**form.filled("url"), "events": events}, mistakes)
        registry.add_webhook(current_context(), visitor(), tournament_id, **given)
        return see_other(url_for(".show", tournament_id=tournament_id))
    return _page(tournament_id, form), form.status


@blueprint.post("/<webhook_id>/remove")
def remove(tournament_id: str, webhook_id: str) -> ResponseReturnValue:
    registry.remove_webhook(current_context(), visitor(), tournament_id, webhook_id)
    return see_other(url_for(".show", tournament_id=tournament_id))


def _page(tournament_id: str, form: Form) -> str:
    webhooks = registry.list_webhooks(current_context(), visitor(), tournament_id)
    overview = viewing.describe(current_context(), visitor(), tournament_id)
    return render_tournament_page(
        "tournaments/webhooks.html", overview, webhooks=webhooks, form=form, labels=_LABELS
    )
