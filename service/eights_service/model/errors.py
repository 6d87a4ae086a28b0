"""Refusals: raised by operations, and shown by the API and the pages. Their text is for the caller."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar


class Refusal(Exception):
    """A request that will not be carried out. `detail` says why, in a sentence.

    `field` names the field of the request to change, where one would mend it. A form shows the refusal there.
    """

    status: ClassVar[int]

    def __init__(self, detail: str, *, field: str | None = None, retry_after: int | None = None) -> None:
        super().__init__(detail)
        self.detail = detail
        self.field = field
        self.retry_after = retry_after


class Malformed(Refusal):
    """The request could not be read at all."""

    status = 400


class Unauthorized(Refusal):
    """A token is needed, or the one given is no good."""

    status = 401


class Forbidden(Refusal):
    """The caller is known, and may not do this."""

    status = 403


class NotFound(Refusal):
    """There is no such thing, as far as the caller may know."""

    status = 404


class Conflict(Refusal):
    """The request is sound, but the present state does not allow it: a name is taken, a quota is used up."""

    status = 409


class TooLarge(Refusal):
    """The request is past a limit on size."""

    status = 413


@dataclass(frozen=True, slots=True)
class Advice:
    """An error that one of the request's options would mend, for a page or a command to put in its words."""

    cause: str
    """The message, without how to give the option."""
    option: str
    readings: Mapping[str, str] = field(default_factory=dict)
    """What a sample of the file says under each of some values of the option."""


class Invalid(Refusal):
    """Some fields are wrong. `errors` has a message for each; a nested one is dotted: `rules.effects.2`."""

    status = 422
    _NAMED_IN_DETAIL = 5

    def __init__(self, errors: Mapping[str, str], advice: Mapping[str, Advice] | None = None) -> None:
        self.errors = dict(errors)
        self.advice = dict(advice or {})
        named = [f"{path}: {message}" for path, message in self.errors.items()]
        rest = len(named) - self._NAMED_IN_DETAIL
        super().__init__(
            " ".join(named[: self._NAMED_IN_DETAIL]) + (f" And {rest} more." if rest > 0 else "")
        )


class TooManyRequests(Refusal):
    """The caller is past the request rate."""

    status = 429


class Unavailable(Refusal):
    """Something that the service needs is away for now."""

    status = 503
