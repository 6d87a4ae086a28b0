"""Paths and bodies, as they are sent and received."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import quote, urlencode

import urllib3


@dataclass(frozen=True, slots=True)
class Body:
    content: bytes
    media_type: str


def without_none(**fields: object) -> dict[str, object]:
    """The fields that aren't None."""
    return {name: value for name, value in fields.items() if value is not None}


def route(*segments: str, **query: object) -> str:
    """A path under /v1, in which a name stays one segment whatever is in it."""
    path = "/".join(map(_segment, segments))
    texts = {name: json.dumps(v) if isinstance(v, bool) else v for name, v in without_none(**query).items()}
    return f"/v1/{path}?{urlencode(texts, errors='replace')}".removesuffix("?")


def json_body(fields: Mapping[str, object]) -> Body:
    return Body(json.dumps(fields, default=_as_json).encode(), "application/json")


def form_body(file: tuple[str, bytes], fields: Mapping[str, object]) -> Body:
    """A multipart form of some fields and a file, given as its name and content."""
    texts = {name: str(value).encode(errors="replace") for name, value in fields.items()}
    filename = file[0].encode(errors="replace").decode()
    return Body(*urllib3.encode_multipart_formdata({**texts, "file": (filename, file[1])}))


def lines_of(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The lines of a download, without the empty ones."""
    rest = b""
    for chunk in chunks:
        *lines, rest = (rest + chunk).split(b"\n")
        yield from filter(bytes.strip, lines)
    if rest.strip():
        yield rest


def _segment(name: str) -> str:
    # Servers decode %2F before they route, and clients take .. as a step up. No real name has either.
    quoted = quote(name, safe="@", errors="replace").replace("%2F", "%252F")
    return quoted if name.strip(".") else quoted.replace(".", "%252E") or "%20"


def _as_json(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"{type(value).__name__} can't be sent as JSON")
