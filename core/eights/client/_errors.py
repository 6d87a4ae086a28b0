"""What the client raises."""

from collections.abc import Mapping
from typing import Any


class ClientError(Exception):
    """Anything that the client raises of its own. The message is fit to show to a person."""


class Unreachable(ClientError):
    """The server did not answer, or what answered is not an Eights server."""


class ApiError(ClientError):
    """The server refused a request.

    `status` is the HTTP status and `detail` says why. On a 422, `errors` has a message for each field.
    Where an option for reading a file would mend one, `advice` has its `cause`, `option` and `readings`.
    """

    def __init__(
        self,
        status: int,
        detail: str,
        errors: Mapping[str, str] | None = None,
        advice: Mapping[str, Mapping[str, Any]] | None = None,
    ) -> None:
        super().__init__(status, detail, errors)
        self.status = status
        self.detail = detail
        self.errors = dict(errors or {})
        self.advice = dict(advice or {})

    def __str__(self) -> str:
        return "\n".join(f"{field}: {message}" for field, message in self.errors.items()) or self.detail
