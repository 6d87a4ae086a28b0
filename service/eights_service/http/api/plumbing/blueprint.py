"""One declaration for a route, which stands for a stack of flask-smorest's decorators."""

from collections.abc import Callable, Iterator
from functools import wraps
from http import HTTPStatus
from typing import Any, TypeVar, Unpack

import flask_smorest
from flask import Response, g, jsonify, request, url_for

from eights_service.http.api.plumbing import reading
from eights_service.http.api.plumbing.describing import LOCATION_HEADER, describe
from eights_service.http.api.plumbing.parser import RequestParser
from eights_service.http.api.plumbing.route import Access, Route, RouteOptions
from eights_service.http.schemas.fields import unstorable
from eights_service.http.serving import count_request, current_context
from eights_service.model.errors import NotFound, Unauthorized
from eights_service.model.users import User
from eights_service.operations.access import require_admin, require_reader, require_user
from eights_service.operations.accounts import users
from eights_service.operations.context import Context

View = TypeVar("View", bound=Callable[..., Any])
Handler = Callable[..., Any]


class Blueprint(flask_smorest.Blueprint):  # type: ignore[misc]
    """A view is called as `view(ctx, user, **path, **query)`; its docstring is its summary and description.

    It returns a value for its `answer` schema, `(value, status)`, `created(...)`, a Response or,
    for a 204, None.
    """

    ARGUMENTS_PARSER = RequestParser()

    def __init__(self, name: str, description: str = "") -> None:
        super().__init__(name, __name__, description=description)

    def get(self, path: str, access: Access, **options: Unpack[RouteOptions]) -> Callable[[View], View]:
        return self._declare("GET", path, Route(access, **options))

    def post(self, path: str, access: Access, **options: Unpack[RouteOptions]) -> Callable[[View], View]:
        return self._declare("POST", path, Route(access, **options))

    def put(self, path: str, access: Access, **options: Unpack[RouteOptions]) -> Callable[[View], View]:
        return self._declare("PUT", path, Route(access, **options))

    def patch(self, path: str, access: Access, **options: Unpack[RouteOptions]) -> Callable[[View], View]:
        return self._declare("PATCH", path, Route(access, **options))

    def delete(self, path: str, access: Access, **options: Unpack[RouteOptions]) -> Callable[[View], View]:
        return self._declare("DELETE", path, Route(access, **options))

    def _declare(self, method: str, path: str, route: Route) -> Callable[[View], View]:
        def decorate(view: View) -> View:
            handler = _calling(view, route)
            for decorator in self._decorators(route):
                handler = decorator(handler)
            handler = self.doc(**describe(route, path, view.__name__))(_guarded(handler, route.access))
            self.route(path, methods=[method])(handler)
            return view

        return decorate

    def _decorators(self, route: Route) -> Iterator[Callable[[Handler], Handler]]:
        """From the view outwards."""
        headers = LOCATION_HEADER if route.status == HTTPStatus.CREATED else None
        yield self.response(route.status, route.answer, headers=headers)
        for status, schema in route.also.items():
            headers = LOCATION_HEADER if status == HTTPStatus.CREATED else None
            yield self.alt_response(status, schema=schema, headers=headers, success=True)
        if route.body and route.form:
            # `arguments` takes one schema and one media type.
            body, form = route.body(), route.form()
            yield self.ARGUMENTS_PARSER.use_args(
                lambda _: form if reading.is_form() else body, location="upload", arg_name="body"
            )
        elif route.body:
            yield self.arguments(
                route.body(), arg_name="body", required=route.needs_body, example=route.example
            )
        yield self.arguments(route.query(), location="query", as_kwargs=True)
        if route.file:
            yield _with_file


def created(value: object, endpoint: str, **path: Any) -> object:
    """What a view returns for a new thing that `endpoint` (as for url_for) shows."""
    return value, HTTPStatus.CREATED, {"Location": url_for(endpoint, **path)}


def _guarded(handler: Handler, access: Access) -> Handler:
    """Nothing of a request is read until its caller has been let in."""

    @wraps(handler)
    def guard(**path: Any) -> Any:
        g.caller = _authenticate(current_context(), access)
        if unstorable(request.path):
            raise NotFound("There is nothing at this address.")
        return handler(**path)

    return guard


def _with_file(handler: Handler) -> Handler:
    """The fields of a form beside its file are read as part of the query."""

    @wraps(handler)
    def read(**path: Any) -> Any:
        content, g.beside_file = reading.read_file(current_context().settings.limits)
        return handler(content=content, **path)

    return read


def _calling(view: Handler, route: Route) -> Handler:
    other_answers = {status: schema() for status, schema in route.also.items() if schema}

    @wraps(view)
    def call(**arguments: Any) -> Any:
        if route.idempotent:
            arguments["key"] = reading.read_idempotency_key(g.given_body)
        result = view(current_context(), g.caller, **arguments)
        value, status, *headers = result if type(result) is tuple else (result, route.status)
        if isinstance(value, Response):
            return result
        if status == HTTPStatus.NO_CONTENT:
            return _no_content()
        if status in other_answers:
            return jsonify(other_answers[status].dump(value)), status, *headers
        return result

    return call


def _no_content() -> Response:
    response = Response(status=HTTPStatus.NO_CONTENT)
    del response.content_type
    return response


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
