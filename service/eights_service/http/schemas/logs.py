"""Points from what went wrong to what the bot printed."""

from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from marshmallow import fields

from eights_service.http.links import absolute_url


def log_link(version_of: Callable[[Any], tuple[str, int] | None], description: str, **options: Any) -> Any:
    """A field with the address of a version's log. `version_of` gives its bot's name and its number."""

    def address(shown: Any) -> str | None:
        version = version_of(shown)
        return absolute_url(f"/v1/bots/{quote(version[0])}/logs?version={version[1]}") if version else None

    return fields.Function(
        address, required=True, metadata={"type": "string", "description": description}, **options
    )
