"""Files that are sent as they are made."""

from collections.abc import Iterator

from flask import Response, request

from eights_service.http.transfer import tagged
from eights_service.model.exports import Export

PLAIN_BYTES = "application/octet-stream"


def download(content: Export | Iterator[bytes], mimetype: str, filename: str) -> Response:
    """Any but an Export is made whole at once, and so gets an ETag as other answers do."""
    accepted = request.accept_mimetypes.best_match([mimetype, PLAIN_BYTES], mimetype)
    if isinstance(content, Export):
        response = tagged(Response(content.chunks, mimetype=accepted), content.state)
    else:
        response = Response(b"".join(content), mimetype=accepted)
    response.headers.set("Content-Disposition", "attachment", filename=filename)
    return response
