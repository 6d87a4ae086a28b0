"""A tournament's pages."""

from functools import partial
from http import HTTPStatus
from typing import Any

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eights.engine.rulesets import RULESETS
from eights.engine.words import describe as rules_in_words
from eights_service.http.serving import current_context
from eights_service.http.web import charts
from eights_service.http.web.choices import bots_to_join_with, every_item
from eights_service.http.web.forms import Form, query_number, query_outcome, query_paging, see_other
from eights_service.http.web.tournaments import brackets, downloads, ladders, settings
from eights_service.http.web.tournaments.joining import join_address
from eights_service.http.web.tournaments.polling import polled
from eights_service.http.web.visitors import visitor
from eights_service.operations.access import (
    MANAGE_BOT,
    MANAGE_TOURNAMENT,
    OWN_BOT,
    SEE_ALL,
    may,
)
from eights_service.operations.results.standings import get_crosstable, standings_of
from eights_service.operations.results.thinking import list_thinking
from eights_service.operations.tournaments import viewing
from eights_service.operations.tournaments.outlook import outlooks

blueprint = Blueprint("tournaments", __name__, url_prefix="/tournaments/<tournament_id>")

CROSSTABLE_SIDE = 64
"""The most rows, and the most columns, on one page."""


@blueprint.get("")
@polled
def standings(tournament_id: str) -> str:
    return standings_page(tournament_id, Form.blank())


@blueprint.get("/projector")
@polled
def projector(tournament_id: str) -> str:
    overview = _overview(tournament_id)
    if bracket := brackets.on_show(overview.tournament, for_the_room=True):
        return render_tournament_page(
            "tournaments/projector_bracket.html", overview, every=1, bracket=bracket
        )
    ranking = _ranking(overview, lines=5)
    return render_tournament_page(
        "tournaments/projector.html", overview, in_columns=charts.projector_columns, **ranking
    )


@blueprint.get("/history/<name>")
def history(tournament_id: str, name: str) -> str:
    overview = _overview(tournament_id)
    return render_tournament_page(
        "tournaments/history.html",
        overview,
        every=4,
        name=name,
        versions=ladders.versions_of(overview.tournament, name),
    )


@blueprint.get("/crosstable")
def crosstable(tournament_id: str) -> str:
    overview = _overview(tournament_id)
    table = get_crosstable(current_context(), visitor(), tournament_id)
    return render_tournament_page(
        "tournaments/crosstable.html",
        overview,
        every=10,
        table=table,
        side=CROSSTABLE_SIDE,
        first_row=min(query_number("row") or 0, max(len(table.rows) - 1, 0)),
        first_column=min(query_number("column") or 0, max(len(table.columns) - 1, 0)),
        shade=charts.shade,
        ranks={
            row.name: row.rank
            for row in standings_of(current_context(), visitor(), overview.tournament).standings.items
        },
    )


@blueprint.get("/matches")
def matches(tournament_id: str) -> ResponseReturnValue:
    overview = _overview(tournament_id)
    bot, against = request.args.get("bot") or None, request.args.get("against")
    outcome = query_outcome() if bot else None
    read_page = partial(
        viewing.list_matches, current_context(), visitor(), tournament_id, bot=bot, outcome=outcome
    )
    paging = query_paging(60)
    if bot and against:
        shared = [each for each in every_item(read_page) if viewing.named(each.entrants, against)]
        if len(shared) == 1:
            return see_other(url_for("web.games.match", match_id=shared[0].match.id))
        page = paging.slice(shared)
    else:
        against, page = None, read_page(paging)
    return render_tournament_page(
        "tournaments/matches.html", overview, every=4, page=page, bot=bot, against=against, outcome=outcome
    )


@blueprint.get("/rules")
def rules(tournament_id: str) -> str:
    overview = _overview(tournament_id)
    tournament = overview.tournament
    named = RULESETS.get(tournament.ruleset)
    changed = named is not None and named.rules != tournament.game_rules
    return render_tournament_page(
        "tournaments/rules.html",
        overview,
        sentences=rules_in_words(tournament.game_rules),
        changed=changed,
        settings=settings.in_words(tournament),
        timed=list_thinking(current_context(), overview),
    )


def _overview(tournament_id: str) -> viewing.Overview:
    return viewing.describe(current_context(), visitor(), tournament_id)


def _ranking(overview: viewing.Overview, lines: int) -> dict[str, Any]:
    """A ladder's chart follows its first `lines` entrants, and the visitor's own."""
    report = standings_of(current_context(), visitor(), overview.tournament)
    own = {each.bot for each in overview.everyone if may(visitor(), OWN_BOT, each)}
    return {
        "standings": report.standings,
        "axis_for": partial(charts.axis_for, seats=overview.tournament.table_size),
        "own": own,
        "managed": {each.bot for each in overview.everyone if may(visitor(), MANAGE_BOT, each)},
        "ladder": ladders.on_show(report, lines, own),
    }


def standings_page(tournament_id: str, form: Form) -> str:
    overview, user = _overview(tournament_id), visitor()
    tournament = overview.tournament
    return render_tournament_page(
        "tournaments/standings.html",
        overview,
        # A refresh would wipe out the reason why joining was refused.
        every=2 if form.status == HTTPStatus.OK else 0,
        form=form,
        outlooks=outlooks(current_context(), overview),
        choices=bots_to_join_with(user, overview) if user and tournament.takes_entries else [],
        downloads=downloads.available_to(user, tournament),
        refresh_url=url_for(
            "web.tournaments.standings", tournament_id=tournament_id, code=request.args.get("code")
        ),
        bracket=brackets.on_show(tournament),
        **_ranking(overview, lines=8),
    )


def render_tournament_page(template: str, overview: viewing.Overview, every: int = 2, **values: Any) -> str:
    """The page refreshes itself `every` so many seconds, and less often once only a ruling can change it."""
    tournament = overview.tournament
    return render_template(
        template,
        overview=overview,
        t=tournament,
        manages=may(visitor(), MANAGE_TOURNAMENT, tournament),
        sees_all=may(visitor(), SEE_ALL, tournament),
        sees_results=viewing.sees_results(visitor(), tournament),
        released=viewing.sees_released_games(current_context(), visitor(), tournament),
        join_address=join_address(tournament),
        refresh_seconds=every and (10 if tournament.settled else every),
        **values,
    )
