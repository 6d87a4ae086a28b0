"""Later deadlines."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from eights_service.http.schemas.marks import NewExtensionSchema
from eights_service.http.serving import current_context
from eights_service.http.web.forms import Form, load_form
from eights_service.http.web.groups.layout import done
from eights_service.http.web.marking.layout import overview_for, render
from eights_service.http.web.tournaments.proposals import read_time
from eights_service.http.web.visitors import visitor
from eights_service.model.errors import Invalid
from eights_service.operations.access import MARK
from eights_service.operations.results.marking import gradebook
from eights_service.operations.tournaments import extensions
from eights_service.operations.tournaments.viewing import Overview

blueprint = Blueprint("extensions", __name__, url_prefix="/tournaments/<tournament_id>/extensions")


@blueprint.get("")
def show(tournament_id: str) -> ResponseReturnValue:
    return _page(overview_for(MARK, tournament_id), Form.blank())


@blueprint.post("")
def grant(tournament_id: str) -> ResponseReturnValue:
    overview, form = overview_for(MARK, tournament_id), Form.sent("student", "deadline", "time_zone")
    with form.catching():
        if blanks := form.blanks("student", "deadline"):
            raise Invalid(blanks)
        deadline = read_time("deadline", form.values["deadline"], form.values.get("time_zone", "").strip())
        given = load_form(NewExtensionSchema(), {**form.filled("student"), "deadline": deadline}, {})
        extensions.grant_extension(current_context(), visitor(), tournament_id, **given)
        return done(".show", "granted", tournament_id=tournament_id)
    return _page(overview, form)


@blueprint.post("/withdraw")
def withdraw(tournament_id: str) -> ResponseReturnValue:
    extensions.withdraw_extension(
        current_context(), visitor(), tournament_id, request.form.get("student", "")
    )
    return done(".show", "withdrawn", tournament_id=tournament_id)


def _page(overview: Overview, form: Form) -> ResponseReturnValue:
    ctx, user, tournament_id = current_context(), visitor(), overview.tournament.id
    students = [row.student for row in gradebook(ctx, user, tournament_id)]
    granted = extensions.list_extensions(ctx, user, tournament_id)
    return render("marking/extensions.html", overview, form, students=students, granted=granted)
