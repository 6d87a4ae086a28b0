"""The form that schedules a tournament."""

import json
from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Any, cast
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eights.engine.rulesets import RULESETS
from eights_service.http.schemas.fields import unstorable
from eights_service.http.schemas.tournaments import NewTournamentSchema
from eights_service.http.serving import current_context
from eights_service.http.web.choices import enterable_bots
from eights_service.http.web.forms import Form, load_form, see_other
from eights_service.http.web.visitors import visitor
from eights_service.model.errors import Invalid
from eights_service.model.users import User
from eights_service.operations.access import require_user
from eights_service.operations.tournaments import scheduling
from eights_service.operations.tournaments.forecasts import Forecast, forecast
from eights_service.operations.tournaments.terms import DEFAULTS, FORMAT_DEFAULTS, Proposal

blueprint = Blueprint("scheduling", __name__)

_FOR_EVERY_FORMAT = (
    *("name", "format", "ruleset", "move_time_ms", "time_bank_ms"),
    *("visibility", "open", "entries_per_player", "seed"),
)
_BY_FORMAT = {
    "round_robin": ("table_size", "games_per_match", "matches_per_entrant"),
    "gauntlet": ("table_size", "games_per_match"),
    "duel": ("max_games", "margin", "alpha"),
}
_FIELDS = {
    *_FOR_EVERY_FORMAT,
    *(field for fields in _BY_FORMAT.values() for field in fields),
    *("entrants", "baselines", "allowed_kinds", "rules", "starts_at", "time_zone"),
}


@blueprint.get("/schedule")
def form() -> str:
    user = require_user(visitor())
    blank = Form.blank(
        {name: str(DEFAULTS[name]) for name in ("format", "table_size", "ruleset", "visibility")}
    )
    blank.values.setlist("entrants", request.args.getlist("entrant"))
    return _page(user, blank)


@blueprint.post("/schedule")
def schedule() -> ResponseReturnValue:
    user, form = require_user(visitor()), Form.sent(*_FIELDS)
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
        bots=[(bot.name, bot.name) for bot in enterable_bots(user, house=True)],
        rulesets=RULESETS,
        defaults=DEFAULTS,
        format_defaults=FORMAT_DEFAULTS,
    )


def _proposal(form: Form) -> Proposal:
    """The request that the API would have been sent, leaving out the fields of the formats not chosen."""
    values = form.values
    format = values.get("format", DEFAULTS["format"])
    given: dict[str, Any] = {**form.filled(*_FOR_EVERY_FORMAT, *_BY_FORMAT.get(format, ()))}
    given["entrants"] = values.getlist("entrants") + values.get("versions", "").replace(",", " ").split()
    if format == "gauntlet":
        given["baselines"] = values.getlist("baselines")
    if kind := values.get("allowed_kinds"):
        given["allowed_kinds"] = [kind]
    mistakes = form.blanks("name")
    readers: dict[str, Callable[[str], object]] = {
        "rules": _options,
        "starts_at": partial(_start_time, zone=values.get("time_zone", "").strip()),
    }
    for field, text in form.filled(*readers).items():
        try:
            given[field] = readers[field](text)
        except Invalid as refusal:
            mistakes |= refusal.errors
    return cast(Proposal, load_form(NewTournamentSchema(), given, mistakes))


def _options(text: str) -> object:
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
        raise Invalid({"rules": reason})
    return options


def _start_time(local: str, zone: str) -> str:
    """A browser's date control sends a wall-clock time. The zone gives the offset that holds on that date."""
    try:
        time = datetime.fromisoformat(local)
    except ValueError:
        raise Invalid({"starts_at": "Write a date and a time, such as 2030-05-01 17:00."}) from None
    if time.tzinfo is not None:
        return time.isoformat()
    try:
        return time.replace(tzinfo=ZoneInfo(zone)).isoformat()
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise Invalid({"time_zone": "Write a time zone's name, such as Europe/Amsterdam or UTC."}) from None
