"""Pages that a whole room keeps asking for. Most of those requests cost one query."""

import hashlib
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from functools import wraps
from http import HTTPStatus

from cachetools import TTLCache
from flask import Response, g, request

from eights_service.http.serving import current_context
from eights_service.http.web.visitors import visitor
from eights_service.operations.tournaments.viewing import Tournament, get_visible

_SECONDS_AT_MOST = 60
"""What a tournament's row doesn't tell of, such as a renamed owner, is shown within this time."""
_KEPT_CHARACTERS = 8_000_000

_guest_pages: TTLCache[str, str] = TTLCache(_KEPT_CHARACTERS, _SECONDS_AT_MOST, getsizeof=len)
_guest_pages_lock = threading.Lock()


def polled(draw: Callable[[str], str]) -> Callable[[str], Response | str]:
    """Answers 304 while the tournament is as the page last saw it, and draws the page once for all guests."""

    @wraps(draw)
    def answer(tournament_id: str) -> Response | str:
        tournament = get_visible(current_context(), visitor(), tournament_id)
        # Until the start a page tells of admissions, which leave no mark on the tournament.
        if tournament.started_at is None:
            return draw(tournament_id)
        g.page_version = version = _page_version(tournament)
        if request.if_none_match.contains_weak(version):
            return Response(status=HTTPStatus.NOT_MODIFIED)
        if visitor():
            return draw(tournament_id)
        with _guest_pages_lock:
            page = _guest_pages.get(version)
        if page is None:
            page = draw(tournament_id)
            # One that is larger than the whole cache is not kept.
            with _guest_pages_lock, suppress(ValueError):
                _guest_pages[version] = page
        return page

    return answer


def _page_version(tournament: Tournament) -> str:
    state = [getattr(tournament, field.name) for field in fields(tournament) if field.name != "read_at"]
    period = tournament.read_at.timestamp() // _SECONDS_AT_MOST
    seen = (state, tournament.takes_entries, period, visitor(), request.url)
    return hashlib.sha256(repr(seen).encode()).hexdigest()[:32]
