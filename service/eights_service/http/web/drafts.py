"""A long form that is sent after its sign-in has ended. What was typed is carried along, and shown again."""

from collections.abc import Callable
from typing import TypeVar

from flask import request
from werkzeug.datastructures import MultiDict

from eights_service.http.web.forms import Form

FormPage = TypeVar("FormPage", bound=Callable[[Form], str])

_PREFIX = "draft."
_TARGET = "draft"
_PAGES: dict[str, Callable[[Form], str]] = {}


def kept_for(endpoint: str) -> Callable[[FormPage], FormPage]:
    """Marks the function that draws the form which is sent to `endpoint`."""

    def register(page: FormPage) -> FormPage:
        _PAGES[endpoint] = page
        return page

    return register


def is_kept() -> bool:
    return request.method == "POST" and request.endpoint in _PAGES


def hidden_fields() -> list[tuple[str, str]]:
    """What the sign-in form must carry: the form that was just sent, or the one that it carried already."""
    if not is_kept():
        return [field for field in request.form.items(multi=True) if field[0].startswith(_TARGET)]
    typed = [
        (_PREFIX + name, value) for name, value in request.form.items(multi=True) if name != "form_token"
    ]
    return [(_TARGET, str(request.endpoint)), *typed]


def show_again() -> str | None:
    """The form with what was typed, for its user to look over and send. None if this request holds none."""
    carried = MultiDict(hidden_fields())
    page = _PAGES.get(carried.pop(_TARGET, ""))
    if page is None:
        return None
    form = Form(
        (), MultiDict([(name.removeprefix(_PREFIX), text) for name, text in carried.items(multi=True)])
    )
    form.general_errors.append(
        "Your sign-in had ended, so nothing was saved. Look this over, and send it again."
    )
    return page(form)
