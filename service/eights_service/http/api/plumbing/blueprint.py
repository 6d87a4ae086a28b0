"""One declaration for a route, from which come its behaviour and its entry in the OpenAPI document."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import wraps
from http import HTTPStatus
from typing import Any, TypeVar, Unpack

import flask_smorest
from flask import Response, jsonify, request, url_for

from eights_service.http.api.plumbing import reading
from eights_service.http.api.plumbing.describing import describe
from eights_service.http.api.plumbing.route import Access, Route, RouteOptions
from eights_service.http.schemas.fields import Schema, load, unstorable
from eights_service.http.serving import count_request, current_context
from eights_service.model.errors import NotFound, Unauthorized
from eights_service.model.users import User
from eights_service.operations.access import require_admin, require_reader, require_user
from eights_service.operations.accounts import users
from eights_service.operations.context import Context

View = TypeVar("View", bound=Callable[..., Any])


class Blueprint(flask_smorest.Blueprint):  # type: ignore[misc]
    """A view is called as `view(ctx, user, **path, **query)`; its docstring is its summary and description.

    It returns a value for its `answer` schema, `(value, status)`, `created(...)`, a Response or,
    for a 204, None.
    """

    def __init__(self, name: str, description: str = "") -> None:
        super().__init__(name, __name__, description=description)

    def get(self, path: str, access: Access, **options: Unpack[RouteOptions]) -> Callable[[View], View]:
        return self._declare("GET", path, Route(access, **options))

    def post(self, path: str, access: Access, **options: Unpack[RouteOptions]) -> Callable[[View], View]:
        return self._declare("POST", path, Route(access, **options))

    def patch(self, path: str, access: Access, **options: Unpack[RouteOptions]) -> Callable[[View], View]:
        return self._declare("PATCH", path, Route(access, **options))

    def delete(self, path: str, access: Access, **options: Unpack[RouteOptions]) -> Callable[[View], View]:
        return self._declare("DELETE", path, Route(access, **options))

    def _declare(self, method: str, path: str, route: Route) -> Callable[[View], View]:
        def decorate(view: View) -> View:
            handler = self.doc(**describe(route, path, view.__name__))(_handler(route, view))
            self.add_url_rule(path, view.__name__, handler, methods=[method])
            return view

        return decorate


@dataclass(frozen=True, slots=True)
class _Created:
    value: object
    location: str


def created(value: object, endpoint: str, **path: Any) -> object:
    """What a view returns for a new thing that `endpoint` (as for url_for) shows."""
    return _Created(value, url_for(endpoint, **path))


def _handler(route: Route, view: Callable[..., Any]) -> Callable[..., Response]:
    query = route.query()
    body, form = (schema() if schema else None for schema in (route.body, route.form))
    answers = {
        status: schema() for status, schema in {route.status: route.answer, **route.also}.items() if schema
    }

    @wraps(view)
    def handle(**arguments: Any) -> Response:
        ctx = current_context()
        user = _authenticate(ctx, route.access)
        if unstorable(request.path):
            raise NotFound("There is nothing at this address.")
        if request.query_string or query.fields:
            arguments.update(load(query, reading.read_values(request.args)))
        if body:
            given = reading.read_body(ctx.settings.limits, upload=bool(form))
            arguments["body"] = load(
                form if form and request.mimetype == "multipart/form-data" else body, given
            )
            if route.idempotent:
                arguments["key"] = reading.read_idempotency_key(given)
        elif route.file:
            arguments["content"] = reading.read_file(ctx.settings.limits)
        return _write(view(ctx, user, **arguments), route.status, answers)

    return handle


def _authenticate(ctx: Context, access: Access) -> User | None:
    if access is Access.PROBE:
        return None
    try:
        token = None if access is Access.OPEN else reading.read_token()
        user = None if token is None else users.authenticate(ctx, token)
    except Unauthorized:
        count_request(None)
        raise
    count_request(user)
    if access is Access.PUBLIC:
        require_reader(ctx, user)
    elif access is Access.USER:
        require_user(user)
    elif access is Access.ADMIN:
        require_admin(user)
    return user


def _write(result: Any, status: int, answers: Mapping[int, Schema]) -> Response:
    if isinstance(result, Response):
        return result
    if isinstance(result, _Created):
        response = _write(result.value, status, answers)
        response.status_code, response.location = status, result.location
        return response
    if type(result) is tuple:
        result, status = result
    if status == HTTPStatus.NO_CONTENT:
        response = Response(status=status)
        del response.content_type
        return response
    response = jsonify(answers[status].dump(result))
    response.status_code = status
    return response
