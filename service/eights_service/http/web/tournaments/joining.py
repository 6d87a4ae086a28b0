"""The address at which a room joins a tournament, to be read or scanned."""

import re
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import urlencode

import segno
from flask import request, url_for

from eights_service.operations.tournaments.viewing import Tournament

_LONGEST_CODE = 40
_MARGIN = 4
"""The blank border that a scanner needs, in modules."""


@dataclass(frozen=True, slots=True)
class QrCode:
    size: int
    path: str
    """The dark modules, as the strokes of an SVG path."""


@dataclass(frozen=True, slots=True)
class JoinAddress:
    url: str
    invite_code: str | None

    @property
    def qr_code(self) -> QrCode:
        """It carries the invite code too, on to the form for signing up."""
        return _qr_code(
            f"{self.url}?{urlencode({'code': self.invite_code})}" if self.invite_code else self.url
        )


def join_address(tournament: Tournament) -> JoinAddress | None:
    """None unless players can join. An invite code is stored only as a hash, so it comes from `?code=`."""
    if not (tournament.open and tournament.takes_entries):
        return None
    url = url_for("web.tournaments.standings", tournament_id=tournament.id, _external=True)
    return JoinAddress(url, request.args.get("code", "").strip()[:_LONGEST_CODE] or None)


@lru_cache(maxsize=64)
def _qr_code(text: str) -> QrCode:
    rows = ["".join(map(str, row)) for row in segno.make_qr(text, error="m").matrix_iter(border=_MARGIN)]
    strokes = (
        f"M{run.start()} {y}.5h{len(run[0])}" for y, row in enumerate(rows) for run in re.finditer("1+", row)
    )
    return QrCode(len(rows), "".join(strokes))
