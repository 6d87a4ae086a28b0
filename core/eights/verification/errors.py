"""The two ways in which a check can end badly."""

from collections.abc import Iterator
from contextlib import contextmanager


class VerificationError(Exception):
    """The published data is not what the seed and the rules give. The text says where, and how."""


class CannotVerify(VerificationError):
    """Nothing is known to be wrong, but the tournament has not finished or its seed is not public."""


def expect(what: str, published: object, derived: object) -> None:
    if published != derived:
        raise VerificationError(f"{what} is given as {published!r:.200}, but should be {derived!r:.200}")


@contextmanager
def checking(subject: str) -> Iterator[None]:
    """Names the subject in any failure, and makes one of data that lacks the published shape."""
    try:
        yield
    except VerificationError as error:
        raise VerificationError(f"{subject}: {error}") from None
    except KeyError as error:
        raise VerificationError(f"{subject}: {error} is missing or unknown") from None
    except (AttributeError, IndexError, OverflowError, TypeError, ValueError) as error:
        raise VerificationError(f"{subject}: the data is malformed ({error})") from None
