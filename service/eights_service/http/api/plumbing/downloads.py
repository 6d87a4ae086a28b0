"""Files that are sent as they are made."""

from collections.abc import Iterator

from flask import Response


def download(chunks: Iterator[bytes], mimetype: str, filename: str) -> Response:
    response = Response(chunks, mimetype=mimetype)
    response.headers.set("Content-Disposition", "attachment", filename=filename)
    return response
