"""A form's state: what was typed, and what is wrong with it."""

import hashlib
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any, Self, cast

from flask import g, redirect, request
from werkzeug.datastructures import MultiDict
from werkzeug.wrappers import Response

from eights_service.http.schemas.fields import MAX_ID, FormValue, Integer, Number, Schema, load
from eights_service.model.errors import (
    Conflict,
    Forbidden,
    Invalid,
    NotFound,
    TooLarge,
    Unauthorized,
)
from eights_service.model.outcomes import Outcome
from eights_service.model.paging import Paging
from eights_service.operations.idempotency import IdempotencyKey

_GROUPED = re.compile(r"[1-9][0-9]{0,2}([,.'\s][0-9]{3})+")
_DECIMAL_COMMA = re.compile(r"0?,[0-9]+|[0-9]+,[0-9]{1,2}")


class Form:
    """`fields` are those that the page can show an error beside; any other error goes above the form."""

    def __init__(self, fields: Collection[str], values: MultiDict[str, str]) -> None:
        self.values = values
        self.errors: dict[str, str] = {}
        self.general_errors: list[str] = []
        self.status: int = HTTPStatus.OK
        self._fields = fields

    @classmethod
    def blank(cls, defaults: Mapping[str, object] | None = None) -> Self:
        """A default that is a list gives its field several values."""
        if "draft" in g:
            return cast(Self, g.pop("draft"))
        lists = {name: each if isinstance(each, list) else [each] for name, each in (defaults or {}).items()}
        return cls((), MultiDict([(name, str(value)) for name, values in lists.items() for value in values]))

    @classmethod
    def sent(cls, *fields: str) -> Self:
        return cls(fields, request.form)

    def replace_next_blank(self) -> None:
        """The page that this request goes on to draw gets this form, where it would have begun a new one."""
        g.draft = self

    def filled(self, *names: str) -> dict[str, FormValue]:
        """Those of the named fields that aren't blank, for a schema to load."""
        texts = {name: self.values.get(name, "").strip() for name in names}
        return {name: FormValue(text) for name, text in texts.items() if text}

    def blanks(self, *required: str) -> dict[str, str]:
        return {name: "Fill this in." for name in required if not self.filled(name)}

    @contextmanager
    def catching(self) -> Iterator[None]:
        """Keeps a refusal, to be shown with the form, beside the field that it names."""
        try:
            yield
        except Invalid as refusal:
            self.status = refusal.status
            for path, message in refusal.errors.items():
                self._add(path, message)
        except (Conflict, Forbidden, NotFound, TooLarge, Unauthorized) as refusal:
            self.status = refusal.status
            self._add(refusal.field if refusal.field in self._fields else None, refusal.detail)

    def _add(self, path: str | None, message: str) -> None:
        field, _, inner = (path, "", "") if path and path in self._fields else (path or "").partition(".")
        if field not in self._fields:
            self.general_errors.append(f"{path}: {message}" if path else message)
            return
        message = f"{inner}: {message}" if inner and not inner.isdigit() else message
        self.errors[field] = f"{self.errors.get(field, '')} {message}".strip()


def load_form(schema: Schema, given: Mapping[str, object], mistakes: Mapping[str, str]) -> Any:
    """Like `load`, but it adds the `mistakes` already found, so that the form shows them all at once."""
    try:
        loaded = load(schema, {name: _plain(value, schema.fields.get(name)) for name, value in given.items()})
    except Invalid as refusal:
        raise Invalid({**refusal.errors, **mistakes}) from None
    if mistakes:
        raise Invalid(mistakes)
    return loaded


def _plain(value: object, field: object) -> object:
    """A number as the API writes it, from 2,000 or 2 000 for a whole one, and from 0,05 for a fraction."""
    if isinstance(value, FormValue) and isinstance(field, Integer) and _GROUPED.fullmatch(value):
        return FormValue(re.sub(r"\D", "", value))
    if isinstance(value, FormValue) and isinstance(field, Number) and _DECIMAL_COMMA.fullmatch(value):
        return FormValue(value.replace(",", "."))
    return value


def idempotency_key() -> IdempotencyKey | None:
    """The same each time that one drawing of a form is sent with the same content."""
    if "form_id" not in request.form:
        return None
    content = hashlib.sha256(repr(list(request.form.items(multi=True))).encode())
    for file in request.files.values():
        file.seek(0)
        content.update(file.read())
    return IdempotencyKey(content.hexdigest(), content.digest())


def see_other(address: str) -> Response:
    """The answer to a form that worked, so that reloading doesn't send it again."""
    return redirect(address, HTTPStatus.SEE_OTHER)


def query_number(name: str) -> int | None:
    """A whole number from the address. One that is mangled counts as not given."""
    number = request.args.get(name, type=int)
    return number if number is not None and 0 <= number < MAX_ID else None


def query_paging(limit: int) -> Paging:
    return Paging(limit, query_number("cursor"))


def query_outcome() -> Outcome | None:
    """One that is mangled counts as not given."""
    return request.args.get("outcome", type=Outcome)
