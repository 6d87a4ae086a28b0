"""Sends less: nothing where the caller has the answer already, and gzip where it is large.

Flask-Compress would add two compiled packages, for encodings that are not needed here.
"""

import gzip
import hashlib
import zlib
from collections.abc import Iterable, Iterator
from http import HTTPStatus

from flask import Response, request

from eights_service.http.serving import is_for_the_api

LEAST_COMPRESSED_BYTES = 2048

# Not pages: one holds its form token beside text from the address, and its compressed size would tell of it.
_COMPRESSIBLE = ("application/json", "application/x-ndjson", "text/csv", "text/plain")
# The quickest, since most answers are made anew for each caller.
_LEVEL = 1
_GZIP_WINDOW = 16 + zlib.MAX_WBITS


def tagged(stream: Response, state: object) -> Response:
    """A stream's content is not known in time, so its ETag comes from the state that it is made of."""
    _tag(stream, repr((request.path, state)).encode())
    return stream


def _tag(response: Response, content: bytes) -> None:
    # Weak, since it is the same with gzip or without.
    response.set_etag(hashlib.sha256(content).hexdigest()[:32], weak=True)


def answer_if_changed(response: Response) -> Response:
    """Give what the API reads an ETag, and make it a 304 if the caller has named that one."""
    is_read = request.method in ("GET", "HEAD") and response.status_code == HTTPStatus.OK
    if not (is_read and is_for_the_api()):
        return response
    if response.is_sequence and "ETag" not in response.headers:
        _tag(response, response.get_data())
    if (tag := response.get_etag()[0]) is None:
        return response
    response.headers.setdefault("Cache-Control", "private, no-cache")
    if request.if_none_match.contains_weak(tag):
        response.status_code = HTTPStatus.NOT_MODIFIED
    return response


def compress(response: Response) -> Response:
    if response.mimetype not in _COMPRESSIBLE or response.direct_passthrough or response.content_encoding:
        return response
    if response.is_sequence and len(response.get_data()) < LEAST_COMPRESSED_BYTES:
        return response
    response.vary.add("Accept-Encoding")
    if response.status_code == HTTPStatus.NOT_MODIFIED or not request.accept_encodings["gzip"]:
        return response
    response.content_encoding = "gzip"
    if response.is_sequence:
        response.set_data(gzip.compress(response.get_data(), _LEVEL, mtime=0))
    else:
        response.response = _compressed(response.iter_encoded())
        del response.content_length
    return response


def _compressed(chunks: Iterable[bytes]) -> Iterator[bytes]:
    compressor = zlib.compressobj(_LEVEL, wbits=_GZIP_WINDOW)
    yield from filter(None, map(compressor.compress, chunks))
    yield compressor.flush()
