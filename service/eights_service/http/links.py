"""The address by which people reach this server, for every link that it hands out."""

from collections.abc import Iterable
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, request


def absolute_url(path: str = "") -> str:
    """The whole address of one of our paths, such as `/v1/bots`, during a request.

    Without EIGHTS_PUBLIC_URL it rests on the request's Host header, which the caller chooses. So a link that
    is sent to someone else is made from `settings.public_url` alone.
    """
    return request.root_url.rstrip("/") + path


def serve_at(app: Flask, public_url: str) -> None:
    """Have every request seem to have come to `public_url`. Call it once the app has all its routes.

    `url_for`, redirects and `request.is_secure` then follow it. A proxy may take the path's prefix off or
    pass it on, unless the prefix begins as one of our own paths does: then it must take it off.
    """
    scheme, host, prefix, *_ = urlsplit(public_url)
    ours = {_first_segment(rule.rule) for rule in app.url_map.iter_rules()}
    may_be_passed_on = _first_segment(prefix) not in ours
    answer = app.wsgi_app

    def answer_at_public_url(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path = environ.get("PATH_INFO", "")
        if may_be_passed_on and f"{path}/".startswith(f"{prefix}/"):
            path = path.removeprefix(prefix) or "/"
        environ.update(
            {"wsgi.url_scheme": scheme, "HTTP_HOST": host, "SCRIPT_NAME": prefix, "PATH_INFO": path}
        )
        return answer(environ, start_response)

    app.wsgi_app = answer_at_public_url  # type: ignore[method-assign]


def _first_segment(path: str) -> str:
    return path.removeprefix("/").partition("/")[0]
