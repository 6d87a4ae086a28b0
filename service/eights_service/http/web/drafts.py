"""A form that is sent after its sign-in has ended. What was typed is carried along, and shown again.

Any form that is sent to the address of its own page is kept. The sign-in form carries its fields under other
names, and is then sent on to that address, whose page is drawn with them. So a draft is never acted on.
"""

from http import HTTPStatus
from urllib.parse import quote, unquote

from flask import current_app, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict
from werkzeug.exceptions import HTTPException
from werkzeug.wrappers import Response

from eights_service.http.web.forms import Form

_PREFIX = "draft."
_ADDRESS = "draft"
_WAYS_IN = ("web.accounts.", "web.sign_in_links.")
_NOTICE = "Your sign-in had ended, so nothing was saved. Look this over, and send it again."


def is_kept() -> bool:
    return request.method == "POST" and _page_at(request.path) is not None


def page_to_return_to() -> str:
    """The page that was asked for. For a form, the nearest one at or above its address, if there is one."""
    path = request.path
    while request.method == "POST" and path and _page_at(path) is None:
        path = path.rpartition("/")[0]
    return path and request.script_root + _with_query(path)


def hidden_fields() -> list[tuple[str, str]]:
    """What the sign-in form must carry: the form that was just sent, or the one that it carried already."""
    if _ADDRESS in request.form or not is_kept():
        return [field for field in request.form.items(multi=True) if field[0].startswith(_ADDRESS)]
    typed = [
        (_PREFIX + name, value) for name, value in request.form.items(multi=True) if name != "form_token"
    ]
    return [(_ADDRESS, _with_query(request.path)), *typed]


def send_on() -> Response | None:
    """Has the browser send the sign-in form on to the page whose draft it carries. None if it has none."""
    path, mark, query = request.form.get(_ADDRESS, "").partition("?")
    if not path.startswith("/") or path.startswith("//") or _page_at(unquote(path)) is None:
        return None
    address = request.script_root + quote(unquote(path)) + mark + quote(query, safe="%&=+")
    return redirect(address, HTTPStatus.TEMPORARY_REDIRECT)


def show_again() -> ResponseReturnValue | None:
    """The form with what was typed, for its user to look over and send. None if this request holds none."""
    if (page := _page_at(request.path)) is None:
        return None
    typed = [(name.removeprefix(_PREFIX), text) for name, text in hidden_fields() if name != _ADDRESS]
    draft = Form((), MultiDict(typed))
    draft.general_errors.append(_NOTICE)
    draft.replace_next_blank()
    answer = current_app.make_response(current_app.view_functions[page](**request.view_args or {}))  # type: ignore[arg-type]
    answer.status_code = HTTPStatus.OK if _ADDRESS in request.form else HTTPStatus.FORBIDDEN
    return answer


def _page_at(path: str) -> str | None:
    """The endpoint of the page at this address, unless it is a way in."""
    try:
        endpoint = str(current_app.url_map.bind("").match(path, "GET")[0])
    except HTTPException:
        return None
    return endpoint if endpoint.startswith("web.") and not endpoint.startswith(_WAYS_IN) else None


def _with_query(path: str) -> str:
    return f"{quote(path)}?{quote(request.query_string, safe='%&=+')}".rstrip("?")
