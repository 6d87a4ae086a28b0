"""Answers that are sent as they are made, and may fail on the way."""

import errno
import logging
from collections.abc import Iterator
from itertools import chain

from flask import Response

from eights_service.model.errors import Refusal
from eights_service.store.errors import TransientDatabaseError

_SMALL_FILE_BYTES = 256 * 1024

log = logging.getLogger(__name__)


def start_stream(response: Response) -> None:
    """Make the first chunk now, while a failure can still be answered as any other is.

    After that the connection is cut, so that no client takes a part for the whole. A small download is made
    whole now, and so gets a length.
    """
    if close := getattr(response.response, "close", None):
        response.call_on_close(close)
    chunks = response.iter_encoded()
    wanted = _SMALL_FILE_BYTES if "Content-Disposition" in response.headers else 0
    first = []
    for chunk in chunks:
        first.append(chunk)
        if (wanted := wanted - len(chunk)) <= 0:
            response.response = chain(first, _cut_on_failure(chunks))
            return
    response.set_data(b"".join(first))


def _cut_on_failure(chunks: Iterator[bytes]) -> Iterator[bytes]:
    try:
        yield from chunks
    except (Refusal, TransientDatabaseError) as error:
        log.warning("an answer was cut short", extra={"cause": type(error).__name__})
        # gunicorn takes this for a client that has gone, and hangs up with no traceback.
        raise ConnectionResetError(errno.ECONNRESET, "The answer cannot be finished") from None
