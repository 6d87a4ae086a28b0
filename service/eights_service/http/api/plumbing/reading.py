"""Reading a request's parts. What comes out is within the limits, and is safe to store."""

import hashlib
import json
import re
from dataclasses import dataclass
from typing import Any, NoReturn

from flask import request
from werkzeug.datastructures import MultiDict
from werkzeug.exceptions import RequestEntityTooLarge

from eights_service.config.limits import Limits, setting_name
from eights_service.http.schemas.fields import FormValue, unstorable
from eights_service.http.schemas.files import Upload
from eights_service.model.errors import Invalid, Malformed, TooLarge, Unauthorized
from eights_service.operations.idempotency import IdempotencyKey

MAX_KEY_LENGTH = 255

_JSON_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_MOST_STRINGS_BESIDE_AN_UPLOAD = 1000
_JSON_EXAMPLE = """-d '{"name": "..."}'"""


def read_token() -> str | None:
    header = request.headers.get("Authorization")
    if header is None:
        return None
    scheme, _, token = header.strip().partition(" ")
    if scheme.lower() != "bearer" or not token.strip():
        raise Unauthorized("The Authorization header must be 'Bearer <token>'. Is the token missing from it?")
    return token


def read_values(values: MultiDict[str, str]) -> dict[str, Any]:
    """A query string's or a form's fields."""
    for name, given in values.lists():
        if len(given) > 1:
            raise Invalid({name: "Given more than once."})
    return {name: FormValue(value) for name, value in values.items()}


@dataclass(frozen=True, slots=True)
class _BodyLimit:
    """How much a route reads of a body, and the limit to name when there is more."""

    size: int
    limit: str

    def refuse(self, limits: Limits) -> NoReturn:
        size = getattr(limits, self.limit)
        raise TooLarge(f"The body is larger than {size:,} bytes ({setting_name(self.limit)}).") from None


def is_form() -> bool:
    return request.mimetype == "multipart/form-data"


def read_body(limits: Limits, *, upload: bool) -> Any:
    """JSON, whatever the Content-Type says, since curl calls everything a form; or an upload's form."""
    if is_form():
        if not upload:
            raise Malformed(f"This route takes JSON, not a multipart form. With curl: {_JSON_EXAMPLE}")
        return _read_form(limits)
    content = _read_bytes(limits, upload=upload)
    if len(content) > limits.max_body_bytes:
        # An upload is one long string. Megabytes of anything else would cost many times their size to parse.
        rest = _JSON_STRING.sub(b'""', content, count=_MOST_STRINGS_BESIDE_AN_UPLOAD)
        if len(rest) > limits.max_body_bytes:
            _body_limit(limits, upload=False).refuse(limits)
    return _parse_json(content, limits) if content.strip() else {}


def read_file(limits: Limits) -> tuple[bytes, dict[str, Any]]:
    """The `file` of a multipart form and the form's other fields, or else the body itself and none."""
    if not is_form():
        content = _read_bytes(limits, upload=True)
        if request.mimetype == "application/x-www-form-urlencoded" and len(content.splitlines()) < 2:
            raise Invalid({"file": "It came as one line. With curl, use -F file=@PATH: -d drops line ends."})
        return content, {}
    form = _read_form(limits)
    upload = form.pop("file", None)
    if others := sorted(name for name, value in form.items() if isinstance(value, Upload)):
        raise Invalid(dict.fromkeys(others, "Unknown field. The fields are: file."))
    if not isinstance(upload, Upload):
        raise Invalid({"file": Upload.HOW_TO_SEND})
    return upload.content, form


def read_idempotency_key(body: Any) -> IdempotencyKey | None:
    text = request.headers.get("Idempotency-Key")
    if text is None:
        return None
    if not 1 <= len(text) <= MAX_KEY_LENGTH or unstorable(text):
        raise Invalid({"Idempotency-Key": f"Must be 1 to {MAX_KEY_LENGTH} characters of text."})
    canonical = json.dumps([request.path, body], sort_keys=True, default=_upload_sha256)
    return IdempotencyKey(text, hashlib.sha256(canonical.encode()).digest())


def _upload_sha256(upload: Upload) -> str:
    return hashlib.sha256(upload.content).hexdigest()


def _body_limit(limits: Limits, *, upload: bool) -> _BodyLimit:
    if upload:
        return _BodyLimit(limits.max_upload_bytes + limits.max_body_bytes, "max_upload_bytes")
    return _BodyLimit(limits.max_body_bytes, "max_body_bytes")


def _read_bytes(limits: Limits, *, upload: bool) -> bytes:
    body_limit = _body_limit(limits, upload=upload)
    # Werkzeug cuts a chunked body at the maximum without a word, so one byte more is let in to show the cut.
    request.max_content_length = body_limit.size + 1
    try:
        content = request.get_data(cache=False)
    except RequestEntityTooLarge:
        body_limit.refuse(limits)
    if len(content) > body_limit.size:
        body_limit.refuse(limits)
    return content


def _read_form(limits: Limits) -> dict[str, Any]:
    body_limit = _body_limit(limits, upload=True)
    request.max_content_length = request.max_form_memory_size = body_limit.size
    try:
        form = read_values(request.form)
    except RequestEntityTooLarge:
        body_limit.refuse(limits)
    for name, file in request.files.items(multi=True):
        if name in form:
            raise Invalid({name: "Given more than once. Put several files in one zip."})
        form[name] = Upload(file.read(), file.filename or None)
    return form


def _parse_json(content: bytes, limits: Limits) -> Any:
    try:
        parsed = json.loads(content, parse_constant=_refuse_constant, object_pairs_hook=_refuse_repeats)
    except json.JSONDecodeError as error:
        reason = error.msg.removesuffix(" at")
        raise Malformed(
            f"The body is not JSON: {reason} at line {error.lineno}, column {error.colno}. "
            f"Names and text go in double quotes; with curl: {_JSON_EXAMPLE}, or -F for a file."
        ) from None
    except UnicodeDecodeError:
        raise Malformed("The body is not UTF-8 text. Send JSON, or with curl send a file by -F.") from None
    except ValueError:
        raise Malformed("The body holds a number with too many digits.") from None
    except RecursionError:
        _refuse_depth(limits)
    _check_json(parsed, (), limits)
    return parsed


def _refuse_constant(name: str) -> NoReturn:
    raise Malformed(f"The body is not JSON: {name} is not a number.")


def _refuse_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for name, value in pairs:
        if name in members:
            raise Invalid({name: "Given more than once."})
        members[name] = value
    return members


def _refuse_depth(limits: Limits) -> NoReturn:
    raise Malformed(
        f"The JSON is nested more than {limits.max_json_depth} deep ({setting_name('max_json_depth')})."
    ) from None


def _check_json(value: Any, path: tuple[object, ...], limits: Limits) -> None:
    if isinstance(value, str):
        if reason := unstorable(value):
            raise Invalid({".".join(map(str, path)) or "body": reason})
    elif isinstance(value, dict | list):
        if len(path) >= limits.max_json_depth:
            _refuse_depth(limits)
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            _check_json(key, path, limits)
            _check_json(inner, (*path, key), limits)
