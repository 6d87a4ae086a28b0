"""The front page, the full lists of tournaments, and the rulesets."""

from flask import Blueprint, render_template, request

from eights.engine.rulesets import RULESETS
from eights.engine.words import describe
from eights_service.http.serving import current_context
from eights_service.http.web.forms import query_paging
from eights_service.http.web.visitors import visitor
from eights_service.model.paging import Paging
from eights_service.operations.access import require_reader
from eights_service.operations.tournaments.viewing import list_visible

blueprint = Blueprint("home", __name__)

_GROUPS = {"running": ["running"], "upcoming": ["scheduled"], "finished": ["finished", "cancelled", "failed"]}
_ON_THE_FRONT = Paging(limit=8)


@blueprint.get("/")
def front() -> str:
    groups = {
        group: list_visible(current_context(), visitor(), _ON_THE_FRONT, statuses)
        for group, statuses in _GROUPS.items()
    }
    return render_template("front.html", groups=groups, refresh_seconds=3 if groups["running"].items else 10)


@blueprint.get("/tournaments")
def tournaments() -> str:
    group = request.args.get("show", "")
    filters = {name: request.args.get(name, "").strip() or None for name in ("owner", "bot")}
    page = list_visible(current_context(), visitor(), query_paging(50), _GROUPS.get(group), **filters)
    heading = f"{group.capitalize() if group in _GROUPS else 'All'} tournaments"
    return render_template("tournaments/list.html", page=page, heading=heading, group=group, **filters)


@blueprint.get("/rulesets")
def rulesets() -> str:
    require_reader(current_context(), visitor())
    return render_template(
        "rulesets.html", rulesets=[(each, describe(each.rules)) for each in RULESETS.values()]
    )
