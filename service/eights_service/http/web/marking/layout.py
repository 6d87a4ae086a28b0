"""What these pages share, and the tabs that lead to them."""

from collections.abc import Iterator
from typing import Any

from flask import Blueprint
from flask.typing import ResponseReturnValue

from eights.formats.terms import formats_with
from eights_service.http.serving import current_context
from eights_service.http.web.forms import Form
from eights_service.http.web.tournaments import settings
from eights_service.http.web.tournaments.pages import render_tournament_page
from eights_service.http.web.visitors import visitor
from eights_service.operations.access import (
    MANAGE_TOURNAMENT,
    MARK,
    RULE,
    Permission,
    may,
    require,
    require_user,
)
from eights_service.operations.groups.groups import Group, get_group
from eights_service.operations.tournaments import viewing
from eights_service.operations.tournaments.pinning import takes_extensions
from eights_service.operations.tournaments.viewing import Overview, Tournament

blueprint = Blueprint("marking", __name__)

# The marks have a page of their own, and the others make it another tournament.
_FIXED = ("marking", "format", "ladder", "group", "open", "entrants_from")


@blueprint.app_template_global()
def more_tabs(tournament: Tournament) -> Iterator[tuple[str, str]]:
    """The endpoint and the label of each of these pages that is of use to the visitor."""
    user = visitor()
    manages, has_class = may(user, MANAGE_TOURNAMENT, tournament), tournament.open or tournament.group
    if user and has_class and not manages:
        yield "web.entry.show", "Your entry"
    if has_class and may(user, MARK, tournament):
        yield "web.marks.show", "Marks"
        if takes_extensions(tournament):
            yield "web.extensions.show", "Extensions"
    if tournament.started_at and may(user, RULE, tournament):
        yield "web.rulings.show", "Rulings"
    if manages and changeable(tournament):
        yield "web.changes.show", "Change"


@blueprint.app_template_global()
def group_of(tournament: Tournament) -> Group | None:
    return get_group(current_context(), visitor(), tournament.group) if tournament.group else None


def changeable(tournament: Tournament) -> list[settings.Field]:
    fields = [
        each
        for each in settings.FIELDS
        if type(tournament.format) in each.formats and each.name.partition(".")[0] not in _FIXED
    ]
    if tournament.status == "cancelled":
        return []
    if tournament.started_at is None:
        return fields
    return [
        each
        for each in fields
        if each.setting.live and (tournament.takes_entries or not formats_with(each.name))
    ]


def overview_for(permission: Permission[Tournament], tournament_id: str) -> Overview:
    overview = viewing.describe(current_context(), require_user(visitor()), tournament_id)
    require(visitor(), permission, overview.tournament)
    return overview


def render(
    template: str, overview: Overview, form: Form, every: int = 0, **values: Any
) -> ResponseReturnValue:
    return render_tournament_page(template, overview, every, form=form, **values), form.status
