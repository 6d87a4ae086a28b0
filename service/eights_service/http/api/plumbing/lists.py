"""Lists: `limit` and `cursor` in, `items`, `next` and `next_cursor` out."""

from functools import cache
from typing import Any
from urllib.parse import urlencode

from flask import request
from marshmallow import fields, missing, post_load

from eights_service.http.schemas.fields import MAX_ID, Integer, Schema, Text
from eights_service.model.paging import DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE, Paging


class PageQuery(Schema):
    """Gives a route its `paging` argument. Subclass it to add filters."""

    limit = Integer("The most items to list.", min=1, max=MAX_PAGE_SIZE, load_default=DEFAULT_PAGE_SIZE)
    cursor = Integer(
        "Where the last page ended. Give the `next_cursor` of that page, or follow its `next`.",
        min=0,
        max=MAX_ID,
    )

    @post_load
    def _gather(self, query: dict[str, Any], **_: Any) -> dict[str, Any]:
        query["paging"] = Paging(query.pop("limit"), query.pop("cursor", None))
        return query


class _NextUrl(Text):
    def _serialize(self, value: Any, attr: str | None, obj: Any, **kwargs: Any) -> str | None:
        if value is None:
            return None
        return f"{request.base_url}?{urlencode({**request.args.to_dict(), 'cursor': value})}"


class _NextCursor(Integer):
    def _serialize(self, value: Any, attr: str | None, obj: Any, **kwargs: Any) -> Any:
        return missing if value is None else value


@cache
def page_of(item: type[Schema]) -> type[Schema]:
    """The schema that writes a Page of such items."""
    members = {
        "items": fields.List(fields.Nested(item), required=True),
        "next": _NextUrl("The next page's URL.", attribute="cursor", required=True, allow_none=True),
        "next_cursor": _NextCursor(
            "The `cursor` that gives the next page. The last page has none.",
            attribute="cursor",
            dump_only=True,
        ),
    }
    return type(f"{item.__name__.removesuffix('Schema')}Page", (Schema,), members)
