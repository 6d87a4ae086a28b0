"""Requests to one server: the token, retries, problems as errors, pages and streams."""

import json
import urllib.request
import uuid
from collections.abc import Iterator
from time import monotonic, sleep
from typing import Any
from urllib.parse import unquote, urlsplit

import urllib3
from urllib3.exceptions import HTTPError, LocationParseError, NewConnectionError, SSLError

from eights._retrying import DOWN_STATUSES, retry_after_seconds
from eights.client._errors import ApiError, ClientError, Unreachable
from eights.client._wire import Body

_CONNECT_SECONDS = 10.0
_READ_SECONDS = 120.0  # the longest ?wait= is 60 s
_PAUSE_SECONDS = 1.0
_CHUNK_BYTES = 64 * 1024
_PAGE_SIZE = 250
_KEPT_CONNECTIONS = 8
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def clean_url(url: str) -> str:
    """A server's URL in the one spelling that is stored and compared."""
    try:
        parts = urllib3.util.parse_url(url.strip())
    except LocationParseError:
        parts = urllib3.util.Url()
    if parts.scheme not in ("http", "https") or not parts.host or parts.auth or parts.query:
        raise ClientError("A server's URL looks like https://eights.example.org or http://127.0.0.1:8808.")
    return f"{parts.scheme}://{parts.netloc}{(parts.path or '').rstrip('/')}"


class Transport:
    """Sends requests, and for `patience` seconds sends again those that a busy or restarting server lost."""

    def __init__(self, url: str, token: str | None, patience: float) -> None:
        self.url = clean_url(url)
        self._headers = {"User-Agent": "eights"}
        if urlsplit(self.url).hostname not in _LOOPBACK:
            self._headers["Accept-Encoding"] = "gzip"
        if token := (token or "").strip():
            if not (token.isascii() and token.isprintable()):
                raise ClientError("The token has a character in it that no token has. Copy it again.")
            self._headers["Authorization"] = f"Bearer {token}"
        self._patience = patience
        self._has_answered = False
        self._pool = _pool_for(self.url)

    def close(self) -> None:
        self._pool.clear()

    def call(
        self,
        method: str,
        path: str,
        body: Body | None = None,
        *,
        once: bool = False,
        seconds: float = _READ_SECONDS,
    ) -> Any:
        """The answer's JSON, or None if it is empty."""
        content = self.send(method, path, body, once=once, seconds=seconds).data
        try:
            return json.loads(content) if content else None
        except ValueError:
            raise self.not_eights() from None

    def items(self, path: str) -> Iterator[Any]:
        """Every item of a list, fetching its pages as they are needed."""
        path, _, query = path.partition("?")
        query = f"limit={_PAGE_SIZE}&{query}".removesuffix("&")
        while query:
            page = self.call("GET", f"{path}?{query}")
            if not isinstance(page, dict) or "items" not in page:
                raise self.not_eights()
            yield from page["items"]
            # Only its query is taken: behind a proxy, the server may not know its own address.
            query = urlsplit(page.get("next") or "").query

    def stream(self, path: str) -> Iterator[bytes]:
        """A download in chunks. A refusal is raised at once, before the first chunk is asked for."""
        return self._chunks(self.send("GET", path, stream=True))

    def send(
        self,
        method: str,
        path: str,
        body: Body | None = None,
        *,
        once: bool = False,
        stream: bool = False,
        seconds: float = _READ_SECONDS,
    ) -> urllib3.BaseHTTPResponse:
        """A successful answer, or ApiError or Unreachable. With `once`, the server acts on no repeat.

        `seconds` is the longest silence that is borne.
        """
        url = f"{self.url}/{path.removeprefix('/')}"
        headers = dict(self._headers)
        if body:
            headers["Content-Type"] = body.media_type
        if once:
            headers["Idempotency-Key"] = uuid.uuid4().hex
        repeatable = method == "GET" or once
        give_up_at = monotonic() + self._patience
        while True:
            failure: ClientError
            try:
                response = self._pool.request(
                    method,
                    url,
                    body=body.content if body else None,
                    headers=headers,
                    timeout=urllib3.Timeout(connect=_CONNECT_SECONDS, read=seconds),
                    retries=False,
                    preload_content=not stream,
                )
                if response.status < 300:
                    self._has_answered = True
                    return response
                failure = self._refusal(response)
                pause = _pause_for(response, failure, repeatable)
            except HTTPError as error:
                # A server that never answered is more likely misspelt than restarting.
                pause = _PAUSE_SECONDS if repeatable and self._has_answered else None
                failure = Unreachable(f"The server at {self.url} did not answer: {_reason(error)}.")
            if pause is None or monotonic() + pause > give_up_at:
                raise failure
            sleep(pause)

    def not_eights(self, status: int = 200) -> Unreachable:
        return Unreachable(f"{self.url} answered (status {status}), but not as an Eights server does.")

    def _refusal(self, response: urllib3.BaseHTTPResponse) -> ClientError:
        if location := response.get_redirect_location():
            return Unreachable(f"{self.url} redirects to {location}. Use the server's new URL.")
        try:
            problem = json.loads(response.data)
            return ApiError(
                response.status, str(problem["detail"]), problem.get("errors"), problem.get("advice")
            )
        except (ValueError, LookupError, TypeError):
            return self._proxy_refusal(response.status)

    def _proxy_refusal(self, status: int) -> ClientError:
        if status == 413:
            return ApiError(status, f"A proxy in front of {self.url} takes no request as large as this.")
        if status in DOWN_STATUSES:
            return Unreachable(f"The server at {self.url} did not answer: its proxy gave status {status}.")
        return self.not_eights(status)

    def _chunks(self, response: urllib3.BaseHTTPResponse) -> Iterator[bytes]:
        try:
            yield from response.stream(_CHUNK_BYTES)
        except HTTPError:
            raise Unreachable(f"The download from {self.url} was cut short.") from None
        finally:
            response.close()


def _pause_for(response: urllib3.BaseHTTPResponse, refusal: ClientError, repeatable: bool) -> float | None:
    """How long to wait before asking again, or None if that would be useless or unsafe."""
    if response.status not in DOWN_STATUSES or not (repeatable or response.status == 429):
        return None
    asked = retry_after_seconds(response.headers.get("Retry-After"), response.headers.get("Date"))
    if asked is None and isinstance(refusal, ApiError):
        return None  # The server itself says when it is worth asking again. A proxy may not.
    return max(asked or 0, _PAUSE_SECONDS)


def _reason(error: HTTPError) -> str:
    if isinstance(error, SSLError):
        return f"TLS failed ({error})"
    if isinstance(error, NewConnectionError):
        return str(getattr(error.__cause__, "strerror", None) or "no connection").lower()
    if isinstance(error, urllib3.exceptions.ProxyError):
        return "the proxy that the environment names failed"
    return "timed out" if isinstance(error, urllib3.exceptions.TimeoutError) else "the connection was lost"


def _pool_for(url: str) -> urllib3.PoolManager:
    """Goes through the environment's proxy, except to this machine."""
    parts = urlsplit(url)
    proxy = urllib.request.getproxies().get(parts.scheme)
    if not proxy or parts.hostname in _LOOPBACK or urllib.request.proxy_bypass(parts.netloc):
        return urllib3.PoolManager(maxsize=_KEPT_CONNECTIONS)
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    try:
        credentials = urllib3.util.parse_url(proxy).auth
        headers = urllib3.make_headers(proxy_basic_auth=unquote(credentials) if credentials else None)
        return urllib3.ProxyManager(proxy, proxy_headers=headers, maxsize=_KEPT_CONNECTIONS)
    except ValueError:
        raise ClientError(f"{parts.scheme}_proxy must be an http:// or https:// URL.") from None
