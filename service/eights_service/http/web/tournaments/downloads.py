"""The API's files, for a browser, which has a cookie and sends no token."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from flask import Blueprint, Response

from eights_service.http.serving import current_context
from eights_service.http.web.visitors import visitor
from eights_service.model.errors import NotFound
from eights_service.model.users import User
from eights_service.operations.access import MARK, may
from eights_service.operations.context import Context
from eights_service.operations.results import exports, marking, sources
from eights_service.operations.results.standings import get_standings
from eights_service.operations.tournaments.viewing import Tournament, sees_results
from eights_service.sheets import spreadsheets

blueprint = Blueprint("downloads", __name__)


@dataclass(frozen=True, slots=True)
class _File:
    label: str
    mimetype: str
    chunks: Callable[[Context, User | None, str], Iterable[bytes]]
    offered: Callable[[User | None, Tournament], bool] = lambda _user, _tournament: True


def _standings_csv(ctx: Context, user: User | None, tournament_id: str) -> Iterator[bytes]:
    return exports.standings_csv(get_standings(ctx, user, tournament_id))


def _may_mark(user: User | None, tournament: Tournament) -> bool:
    return may(user, MARK, tournament)


_FILES = {
    "standings.csv": _File("Standings (CSV)", spreadsheets.MIMETYPE, _standings_csv),
    "rounds.csv": _File("Every round (CSV)", spreadsheets.MIMETYPE, exports.rounds_csv, sees_results),
    "games.jsonl": _File("Every game (JSON Lines)", exports.JSON_LINES, exports.games_jsonl, sees_results),
    "gradebook.csv": _File("Gradebook (CSV)", spreadsheets.MIMETYPE, marking.gradebook_csv, _may_mark),
    "sources.zip": _File("Sources (zip)", sources.ZIP, sources.sources_zip, _may_mark),
}


def available_to(user: User | None, tournament: Tournament) -> dict[str, str]:
    """A label for each file that this user would not be refused."""
    return {name: file.label for name, file in _FILES.items() if file.offered(user, tournament)}


@blueprint.get("/tournaments/<tournament_id>/downloads/<name>")
def download(tournament_id: str, name: str) -> Response:
    if name not in _FILES:
        raise NotFound("There is no such download.")
    file = _FILES[name]
    chunks = iter(file.chunks(current_context(), visitor(), tournament_id))
    response = Response(chunks, mimetype=file.mimetype)
    response.headers.set("Content-Disposition", "attachment", filename=f"{tournament_id}-{name}")
    return response
