"""Who has entered, the scale, the scores, and a course system's export filled with them."""

import math
from collections.abc import Callable
from io import BytesIO
from itertools import zip_longest
from pathlib import PurePath
from typing import Any

from flask import Blueprint, request, send_file
from flask.typing import ResponseReturnValue

from eights_service.http.schemas.marks import FillOptionsSchema
from eights_service.http.serving import current_context
from eights_service.http.web import spreadsheet_forms
from eights_service.http.web.forms import Form, load_form, query_paging
from eights_service.http.web.groups.layout import done
from eights_service.http.web.marking.layout import overview_for, render
from eights_service.http.web.spreadsheet_forms import READING_FIELDS, Spreadsheet
from eights_service.http.web.visitors import takes_a_file, visitor
from eights_service.model.errors import Invalid
from eights_service.operations.access import MARK
from eights_service.operations.results import marking
from eights_service.operations.results.marking import GradebookRow
from eights_service.operations.tournaments import scheduling
from eights_service.operations.tournaments.viewing import Overview
from eights_service.sheets.filling import FilledExport

blueprint = Blueprint("marks", __name__, url_prefix="/tournaments/<tournament_id>/marks")

_FILTERS: dict[str, Callable[[GradebookRow], bool]] = {
    "all": lambda row: True,
    "missing": lambda row: row.cells["status"] not in ("entered", "played"),
    "luck": lambda row: row.cells.get("luck_matters") == "yes",
}


@blueprint.get("")
def show(tournament_id: str) -> ResponseReturnValue:
    overview = overview_for(MARK, tournament_id)
    return _marks_page(overview, Form.blank(_as_typed(overview.tournament.marking)))


@blueprint.post("")
def set_scale(tournament_id: str) -> ResponseReturnValue:
    overview, form = overview_for(MARK, tournament_id), Form.sent("marking.scale", "marking.missing")
    with form.catching():
        scheduling.change(current_context(), visitor(), tournament_id, {"marking": _marking(form)})
        return done(".show", "saved", tournament_id=tournament_id)
    return _marks_page(overview, form)


@blueprint.get("/export")
def export_form(tournament_id: str) -> ResponseReturnValue:
    return _export_page(overview_for(MARK, tournament_id), Form.blank())


@blueprint.post("/export")
@takes_a_file
def fill(tournament_id: str) -> ResponseReturnValue:
    """First asks which column, then reports, and then gives the file."""
    overview, file = overview_for(MARK, tournament_id), None
    form = Form.sent("file", "column", "decimal_mark", *READING_FIELDS)
    with spreadsheet_forms.catching_in_plain_words(form):
        file = Spreadsheet.sent()
        if "column" not in form.values and file.headings(form):
            return _export_page(overview, form, file)
        # With no header to choose from, any column will do to hear what is wrong with the file.
        given = {"column": overview.tournament.name, **form.filled("column", "decimal_mark")}
        mistakes = {"column": "Choose one."} if form.values.get("column") == "" else {}
        options = load_form(FillOptionsSchema(), given | spreadsheet_forms.reading_given(form), mistakes)
        filled = marking.fill_marks(current_context(), visitor(), tournament_id, file.content, **options)
        if "download" not in form.values:
            return _export_page(overview, form, file, filled)
        stem = "".join(filter(str.isprintable, PurePath(file.filename).stem)) or tournament_id
        answer = send_file(BytesIO(filled.content), filled.mimetype, True, f"{stem}-filled.{filled.suffix}")
        answer.content_type = filled.content_type
        return answer
    return _export_page(overview, form, file)


def _as_typed(given: dict[str, Any] | None) -> dict[str, object]:
    scale, missing = (given["scale"], given["missing"]) if given else ([], 0)
    return {
        "rate": [f"{100 * rate:.10g}" for rate, _ in scale],
        "score": [f"{score:.10g}" for _, score in scale],
        "marking.missing": "" if missing is None else f"{missing:.10g}",
    }


def _marking(form: Form) -> dict[str, Any] | None:
    """None if every point was emptied."""
    typed = zip_longest(form.values.getlist("rate"), form.values.getlist("score"), fillvalue="")
    points = [
        [_number("marking.scale", rate.strip().removesuffix("%")), _number("marking.scale", score)]
        for rate, score in typed
        if (rate + score).strip()
    ]
    if not all(0 <= rate <= 100 for rate, _ in points):
        raise Invalid({"marking.scale": "A share of the games is from 0 to 100."})
    if len(dict(points)) < len(points):  # type: ignore[arg-type]
        raise Invalid({"marking.scale": "Two rows have the same share of the games."})
    missing = form.filled("marking.missing").get("marking.missing")
    scale = [[round(rate / 100, 12), score] for rate, score in sorted(points)]
    return {"scale": scale, "missing": missing and _number("marking.missing", missing)} if scale else None


def _number(field: str, typed: str) -> float:
    try:
        number = float(typed.replace(",", "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise Invalid(
            {field: f"'{typed[:20]}' is not a number." if typed.strip() else "A row needs both numbers."}
        )
    return int(number) if number.is_integer() else number


def _marks_page(overview: Overview, form: Form) -> ResponseReturnValue:
    rows = marking.gradebook(current_context(), visitor(), overview.tournament.id)
    lists = {name: list(filter(keeps, rows)) for name, keeps in _FILTERS.items()}
    shown = request.args["show"] if request.args.get("show") in lists else "all"
    page = query_paging(200).slice(lists[shown])
    return render("marking/marks.html", overview, form, lists=lists, shown=shown, page=page)


def _export_page(
    overview: Overview, form: Form, file: Spreadsheet | None = None, filled: FilledExport | None = None
) -> ResponseReturnValue:
    values: dict[str, Any] = spreadsheet_forms.page_values(file, form)
    return render("marking/export.html", overview, form, filled=filled, **values)
