"""Importing a class list, into a group or the server, once its preview has been seen."""

from functools import partial

from flask import Blueprint
from flask.typing import ResponseReturnValue

from eights_service.http.schemas.rosters import ReadingSchema
from eights_service.http.serving import current_context
from eights_service.http.web import spreadsheet_forms
from eights_service.http.web.forms import Form, load_form
from eights_service.http.web.groups.layout import done, group_or_server, render
from eights_service.http.web.spreadsheet_forms import READING_FIELDS, Spreadsheet
from eights_service.http.web.visitors import takes_a_file, visitor
from eights_service.operations.accounts import rosters
from eights_service.operations.accounts.rosters import RosterImport
from eights_service.operations.groups import rosters as group_rosters
from eights_service.operations.groups.groups import Group

blueprint = Blueprint("rosters", __name__)


@blueprint.get("/roster")
@blueprint.get("/groups/<group_id>/roster")
def form(group_id: str | None = None) -> ResponseReturnValue:
    return _page(group_or_server(group_id), Form.blank())


@blueprint.post("/roster")
@blueprint.post("/groups/<group_id>/roster")
@takes_a_file
def send(group_id: str | None = None) -> ResponseReturnValue:
    group, form, file = group_or_server(group_id), Form.sent("file", *READING_FIELDS), None
    with spreadsheet_forms.catching_in_plain_words(form):
        file = Spreadsheet.sent()
        options = load_form(ReadingSchema(), spreadsheet_forms.reading_given(form), {})["options"]
        # A choice that was changed since the preview gets a preview of its own.
        dry_run = form.values.get("import") != _choices(form)
        run = (
            partial(group_rosters.import_roster, current_context(), visitor(), group.id)
            if group
            else partial(rosters.import_roster, current_context(), visitor())
        )
        result = run(file.content, options, dry_run=dry_run)
        if dry_run:
            return _page(group, form, file, result)
        if group:
            return done("web.links.index", "imported", group_id=group.id)
        tokens = spreadsheet_forms.as_address(rosters.tokens_csv(result, in_group=False))
        return render("people/imported.html", None, form, result=result, tokens=tokens)
    return _page(group, form, file)


def _choices(form: Form) -> str:
    return repr([form.values.get(name, "") for name in READING_FIELDS])


def _page(
    group: Group | None, form: Form, file: Spreadsheet | None = None, preview: RosterImport | None = None
) -> ResponseReturnValue:
    values = spreadsheet_forms.page_values(file, form)
    return render("people/roster.html", group, form, preview=preview, choices=_choices(form), **values)
