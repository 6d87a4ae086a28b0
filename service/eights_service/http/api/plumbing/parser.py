"""How flask-smorest's `arguments` reads a request here, through the hooks that webargs offers."""

from typing import Any, NoReturn

from flask import Request, g
from marshmallow import Schema, ValidationError
from webargs.flaskparser import FlaskParser

from eights_service.http.api.plumbing import reading
from eights_service.http.schemas.fields import as_refusal
from eights_service.http.serving import current_context
from eights_service.model.errors import Invalid


class RequestParser(FlaskParser):
    """Unlike webargs's own, it refuses what is unknown or repeated, and holds a body to the limits.

    The location `upload` is a body that may be a multipart form, and as large as an upload.
    """

    __location_map__ = {**FlaskParser.__location_map__, "upload": "load_upload"}  # noqa: RUF012

    def __init__(self) -> None:
        super().__init__(unknown=None)

    def load_querystring(self, req: Request, schema: Schema) -> Any:
        values, beside_file = reading.read_values(req.args), g.get("beside_file", {})
        if repeated := values.keys() & beside_file.keys():
            raise Invalid(dict.fromkeys(sorted(repeated), "Given more than once."))
        return values | beside_file

    def load_json(self, req: Request, schema: Schema) -> Any:
        g.given_body = reading.read_body(current_context().settings.limits, upload=False)
        return g.given_body

    def load_upload(self, req: Request, schema: Schema) -> Any:
        g.given_body = reading.read_body(current_context().settings.limits, upload=True)
        return g.given_body

    def handle_error(self, error: ValidationError, req: Request, schema: Schema, **_: Any) -> NoReturn:
        [messages] = error.messages_dict.values()  # webargs files them under the location.
        raise as_refusal(messages) from None
