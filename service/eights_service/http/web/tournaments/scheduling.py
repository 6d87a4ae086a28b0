"""The form that schedules a tournament."""

from collections.abc import Sequence
from typing import cast

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eights.engine.rulesets import RULESETS
from eights.formats import FORMATS
from eights_service.http.schemas.fields import Integer, Schema
from eights_service.http.serving import current_context
from eights_service.http.web.choices import enterable_bots
from eights_service.http.web.forms import Form, idempotency_key, load_form, see_other
from eights_service.http.web.tournaments import settings
from eights_service.http.web.tournaments.proposals import read_proposal
from eights_service.http.web.visitors import visitor
from eights_service.model.errors import Invalid
from eights_service.operations.access import require_user
from eights_service.operations.tournaments import scheduling
from eights_service.operations.tournaments.forecasts import Forecast, forecast
from eights_service.operations.tournaments.terms import Proposal

blueprint = Blueprint("scheduling", __name__)

_OTHER_FIELDS = (*settings.LAID_OUT_BY_HAND, "entrants", "baselines", "time_zone", "expected_entrants")


@blueprint.get("/schedule")
def form() -> str:
    """The address may fill fields in. A final leaves blank what it takes from the earlier tournament."""
    first = settings.first_values(final=settings.SOURCE in request.args)
    return _page(Form.blank({**first, **request.args.to_dict(), "entrants": request.args.getlist("entrant")}))


@blueprint.post("/schedule")
def schedule() -> ResponseReturnValue:
    user = require_user(visitor())
    form = Form.sent(*_OTHER_FIELDS, *(field.name for field in settings.fields_for(user)))
    with form.catching():
        proposal, warnings = read_proposal(form, user)
        if "estimate" in form.values:
            estimate = forecast(current_context(), user, proposal, _expected_entrants(form, proposal))
            return _page(form, estimate, warnings)
        if set(warnings) - set(form.values.getlist("warned")):
            return _page(form, None, warnings)
        tournament_id = scheduling.create(current_context(), user, proposal, idempotency_key())
        return see_other(url_for("web.tournaments.standings", tournament_id=tournament_id))
    return _page(form), form.status


def _page(form: Form, estimate: Forecast | None = None, warnings: Sequence[str] = ()) -> str:
    user = require_user(visitor())
    return render_template(
        "tournaments/schedule.html",
        form=form,
        estimate=estimate,
        warnings=warnings,
        bots=[(bot.name, bot.name) for bot in enterable_bots(user)],
        rulesets=RULESETS,
        formats=FORMATS.values(),
        format_options=[(name, format.title) for name, format in FORMATS.items()],
        settings=settings.fields_for(user),
        final=bool(form.filled(settings.SOURCE)),
        touched=_touched(form),
    )


def _touched(form: Form) -> set[str]:
    """The fields that have an error, or differ from a new form's."""
    first = Form.blank(settings.first_values()).values
    return {
        *form.errors,
        *(name for name in form.filled(*form.values) if form.values.getlist(name) != first.getlist(name)),
    }


def _expected_entrants(form: Form, proposal: Proposal) -> int:
    if not proposal.get("open"):
        return 0
    if not form.filled("expected_entrants"):
        raise Invalid({"expected_entrants": "The size depends on it. About how many will enter?"})
    most = current_context().settings.limits.max_entrants
    schema = Schema.from_dict({"expected_entrants": Integer(min=1, max=most)})
    return int(load_form(cast(Schema, schema()), form.filled("expected_entrants"), {})["expected_entrants"])
