"""From what was typed in the schedule form to the request that the API would have been sent."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from eights.formats import FORMATS
from eights.formats.terms import SETTINGS
from eights_service.http.schemas.fields import unstorable
from eights_service.http.schemas.tournaments import NewTournamentSchema
from eights_service.http.serving import current_context
from eights_service.http.web.forms import Form, load_form
from eights_service.http.web.tournaments import settings
from eights_service.model.errors import Invalid
from eights_service.model.users import User
from eights_service.operations.tournaments.reviewing import review
from eights_service.operations.tournaments.terms import Proposal

# What stands in for a wrong field while the others are checked, where leaving it out would be a mistake too.
_STAND_INS = {"name": "Cup", "starts_at": "9000-01-01T00:00:00Z"}


def read_proposal(form: Form, user: User) -> tuple[Proposal, list[str]]:
    """The proposal and its warnings. Raises Invalid with every mistake that can be found.

    Scheduling stops at the first kind of mistake, so each wrong field is set aside and the rest tried again.
    """
    given, mistakes = _as_typed(form)
    while True:
        wrong = {_setting_of(path) for path in mistakes}
        rest = {name: value for name, value in given.items() if name not in wrong}
        rest |= {name: value for name, value in _STAND_INS.items() if name in wrong}
        try:
            proposal = load_form(NewTournamentSchema(), rest, {})
            warnings = review(current_context(), user, proposal)
        except Invalid as refusal:
            if new := {path: why for path, why in refusal.errors.items() if _setting_of(path) not in wrong}:
                mistakes |= new
                continue
        if mistakes:
            raise Invalid(mistakes)
        return proposal, warnings


def _setting_of(path: str) -> str:
    return "starts_at" if path == "time_zone" else path.partition(".")[0]


def _as_typed(form: Form) -> tuple[dict[str, Any], dict[str, str]]:
    """Leaves out the fields of the formats that weren't chosen, which a browser sends too."""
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
                value = read_field(form, field)
                (given.setdefault(group, {}) if group else given)[name] = value
            except Invalid as refusal:
                mistakes |= refusal.errors
    return given, mistakes


def read_field(form: Form, field: settings.Field) -> object:
    text = form.filled(field.name)[field.name]
    if field.control == "ticks":
        return form.values.getlist(field.name)
    if field.control == "json":
        return read_json(field.name, text)
    if field.control == "time":
        return read_time(field.name, text, form.values.get("time_zone", "").strip())
    return text


def read_json(field: str, text: str) -> object:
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


def read_time(field: str, local: str, zone: str) -> str:
    """A browser's date control sends a wall-clock time. The zone gives the offset that holds on that date."""
    try:
        time = datetime.fromisoformat(local)
    except ValueError:
        raise Invalid({field: "Write a date and a time, such as 2030-05-01 17:00."}) from None
    if time.tzinfo is not None:
        return time.isoformat()
    name = _zones_by_key().get(zone.casefold().replace(" ", "_"))
    if name is None:
        raise Invalid({"time_zone": "Write a time zone's name, such as Europe/Amsterdam or UTC."})
    first, second = (time.replace(tzinfo=ZoneInfo(name), fold=fold) for fold in (0, 1))
    if first.utcoffset() == second.utcoffset():
        return first.isoformat()
    if first.timestamp() > second.timestamp():
        raise Invalid(
            {field: f"The clocks in {name} go forward then, and skip {time:%H:%M}. Choose another time."}
        )
    in_utc = " or ".join(f"{each.astimezone(UTC):%H:%M}" for each in (first, second))
    raise Invalid(
        {field: f"The clocks in {name} go back then, so {time:%H:%M} comes twice. Give it in UTC: {in_utc}."}
    )


@cache
def _zones_by_key() -> Mapping[str, str]:
    return {name.casefold(): name for name in available_timezones()}
