"""Files that are sent as they are made."""

from collections.abc import Iterator

from flask import Response, request

PLAIN_BYTES = "application/octet-stream"


def download(chunks: Iterator[bytes], mimetype: str, filename: str) -> Response:
    accepted = request.accept_mimetypes.best_match([mimetype, PLAIN_BYTES], mimetype)
    response = Response(chunks, mimetype=accepted)
    response.headers.set("Content-Disposition", "attachment", filename=filename)
    return response
