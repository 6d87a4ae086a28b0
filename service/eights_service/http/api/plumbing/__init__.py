"""Private: the API's conventions, written once for every route."""

from eights_service.http.api.plumbing.blueprint import Blueprint, created
from eights_service.http.api.plumbing.lists import PageQuery, page_of
from eights_service.http.api.plumbing.route import Access
from eights_service.http.api.plumbing.waiting import WaitQuery, hold

__all__ = ["Access", "Blueprint", "PageQuery", "WaitQuery", "created", "hold", "page_of"]
