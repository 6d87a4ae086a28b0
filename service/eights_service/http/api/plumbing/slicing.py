"""Paging for a short list that is read whole. The cursor is a place in it."""

from collections.abc import Sequence
from typing import TypeVar

from eights_service.model.paging import Page, Paging

T = TypeVar("T")


def page_from(items: Sequence[T], paging: Paging) -> Page[T]:
    start = paging.cursor or 0
    end = start + paging.limit
    return Page(list(items[start:end]), end if end < len(items) else None)
