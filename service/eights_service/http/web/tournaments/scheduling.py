"""The form that schedules a tournament."""

import json
from datetime import datetime
from typing import Any, cast
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eights.engine.rulesets import RULESETS
from eights.formats import FORMATS
from eights.formats.terms import SETTINGS
from eights_service.http.schemas.fields import unstorable
from eights_service.http.schemas.tournaments import NewTournamentSchema
from eights_service.http.serving import current_context
from eights_service.http.web.choices import enterable_bots
from eights_service.http.web.forms import Form, load_form, see_other
from eights_service.http.web.tournaments import settings
from eights_service.http.web.visitors import visitor
from eights_service.model.errors import Invalid
from eights_service.model.users import User
from eights_service.operations.access import require_user
from eights_service.operations.tournaments import scheduling
from eights_service.operations.tournaments.forecasts import Forecast, forecast
from eights_service.operations.tournaments.terms import Proposal

blueprint = Blueprint("scheduling", __name__)

_OTHER_FIELDS = (*settings.LAID_OUT_BY_HAND, "entrants", "baselines", "time_zone")


@blueprint.get("/schedule")
def form() -> str:
    user = require_user(visitor())
    blank = Form.blank({**settings.first_values(), "entrants": request.args.getlist("entrant")})
    return _page(user, blank)


@blueprint.post("/schedule")
def schedule() -> ResponseReturnValue:
    user = require_user(visitor())
    form = Form.sent(*_OTHER_FIELDS, *(field.name for field in settings.fields_for(user)))
    with form.catching():
        proposal = _proposal(form)
        if "estimate" in form.values:
            return _page(user, form, forecast(current_context(), user, proposal))
        tournament_id = scheduling.create(current_context(), user, proposal)
        return see_other(url_for("web.tournaments.standings", tournament_id=tournament_id))
    return _page(user, form), form.status


def _page(user: User, form: Form, estimate: Forecast | None = None) -> str:
    return render_template(
        "tournaments/schedule.html",
        form=form,
        estimate=estimate,
        bots=[(bot.name, bot.name) for bot in enterable_bots(user)],
        rulesets=RULESETS,
        formats=FORMATS.values(),
        format_options=[(name, format.title) for name, format in FORMATS.items()],
        settings=settings.fields_for(user),
        touched=_touched(form),
    )


def _touched(form: Form) -> set[str]:
    """The fields that have an error, or differ from a new form's."""
    first = Form.blank(settings.first_values()).values
    return {
        *form.errors,
        *(name for name in form.filled(*form.values) if form.values.getlist(name) != first.getlist(name)),
    }


def _proposal(form: Form) -> Proposal:
    """The request that the API would have been sent, leaving out the fields of the formats not chosen."""
    values = form.values
    format = FORMATS.get(values.get("format", ""), FORMATS[SETTINGS["format"].default])
    given: dict[str, Any] = {"entrants": values.getlist("entrants")}
    given["entrants"] += values.get("versions", "").replace(",", " ").split()
    if format.has_baselines:
        given["baselines"] = values.getlist("baselines")
    mistakes = form.blanks("name")
    for field in settings.FIELDS:
        if format in field.formats and form.filled(field.name):
            group, _, name = field.name.rpartition(".")
            try:
                value = _read(form, field)
                (given.setdefault(group, {}) if group else given)[name] = value
            except Invalid as refusal:
                mistakes |= refusal.errors
    return cast(Proposal, load_form(NewTournamentSchema(), given, mistakes))


def _read(form: Form, field: settings.Field) -> object:
    text = form.filled(field.name)[field.name]
    if field.control == "ticks":
        return form.values.getlist(field.name)
    if field.control == "json":
        return _json(field.name, text)
    if field.control == "time":
        return _time(field.name, text, form.values.get("time_zone", "").strip())
    return text


def _json(field: str, text: str) -> object:
    try:
        options = json.loads(text)
        reason = unstorable(json.dumps(options, ensure_ascii=False))
    except json.JSONDecodeError as error:
        reason = (
            f"This is not JSON: {error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}."
        )
    except (ValueError, RecursionError):
        reason = "This JSON is nested too deeply, or has a number with too many digits."
    if reason:
        raise Invalid({field: reason})
    return options


def _time(field: str, local: str, zone: str) -> str:
    """A browser's date control sends a wall-clock time. The zone gives the offset that holds on that date."""
    try:
        time = datetime.fromisoformat(local)
    except ValueError:
        raise Invalid({field: "Write a date and a time, such as 2030-05-01 17:00."}) from None
    if time.tzinfo is not None:
        return time.isoformat()
    try:
        return time.replace(tzinfo=ZoneInfo(zone)).isoformat()
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise Invalid({"time_zone": "Write a time zone's name, such as Europe/Amsterdam or UTC."}) from None
