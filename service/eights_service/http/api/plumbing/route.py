"""What a route declares about itself."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from http import HTTPStatus
from typing import TypedDict

from eights_service.http.schemas.fields import Schema


class Access(Enum):
    """Who gets as far as having their request read. The operation then decides whose thing it is."""

    PROBE = auto()
    """Anyone, with no look at a token and no limit on the rate: for monitoring."""
    OPEN = auto()
    """Anyone, with no look at a token."""
    PUBLIC = auto()
    """Anyone, unless EIGHTS_PUBLIC_READ is false."""
    USER = auto()
    ADMIN = auto()


class RouteOptions(TypedDict, total=False):
    query: type[Schema]
    """Its fields become keyword arguments of the view."""
    body: type[Schema]
    """The JSON body, loaded into the argument `body`."""
    example: Mapping[str, object] | str
    """A body that works on a new server, for /docs to offer."""
    form: type[Schema]
    """The same for a multipart form. A route with one may take a body as large as an upload."""
    file: str | Sequence[str]
    """The media type, or types, of a file for the argument `content`. It is sent as the body, or as a
    form's `file`; the form may then hold the query's fields too."""
    idempotent: bool
    """Gives the argument `key`, an IdempotencyKey or None."""
    answer: type[Schema]
    """Writes what the view returns, unless that is a Response."""
    media: Sequence[str]
    """Media types other than JSON in which the view may answer."""
    status: int
    also: Mapping[int, type[Schema] | None]
    """Other statuses with which the view may answer, as `(value, status)`, and their schemas, if any."""
    problems: Sequence[int]
    """Refusals beyond those that follow from the access and the arguments: mostly 409."""


@dataclass(frozen=True, slots=True)
class Route:
    access: Access
    query: type[Schema] = Schema
    body: type[Schema] | None = None
    example: Mapping[str, object] | str | None = None
    form: type[Schema] | None = None
    file: str | Sequence[str] = ()
    idempotent: bool = False
    answer: type[Schema] | None = None
    media: Sequence[str] = ()
    status: int = HTTPStatus.OK
    also: Mapping[int, type[Schema] | None] = field(default_factory=dict)
    problems: Sequence[int] = ()

    @property
    def needs_body(self) -> bool:
        """No body at all is read as {}, which will do unless a field is required."""
        return self.body is None or any(field.required for field in self.body().fields.values())
