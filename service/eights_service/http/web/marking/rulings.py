"""What staff may do once a tournament has started: rulings, late work, releasing games, and retrying."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from eights.kinds import KINDS
from eights_service.http.schemas.fields import load
from eights_service.http.schemas.marks import ReleaseSchema
from eights_service.http.schemas.tournaments import EntrySchema, RulingSchema
from eights_service.http.serving import current_context
from eights_service.http.web.choices import enterable_bots
from eights_service.http.web.forms import Form, load_form
from eights_service.http.web.groups.layout import done
from eights_service.http.web.marking.layout import overview_for, render
from eights_service.http.web.visitors import visitor
from eights_service.model.errors import Invalid
from eights_service.operations.access import RULE, require_user
from eights_service.operations.bots.catalog import Bot
from eights_service.operations.jobs import leases
from eights_service.operations.results.marking import gradebook
from eights_service.operations.tournaments import extensions, rulings
from eights_service.operations.tournaments.viewing import Overview

blueprint = Blueprint("rulings", __name__, url_prefix="/tournaments/<tournament_id>/rulings")

_RULINGS = {"disqualify": rulings.disqualify, "redeal": rulings.redeal}


@blueprint.get("")
def show(tournament_id: str) -> ResponseReturnValue:
    return _page(overview_for(RULE, tournament_id), Form.blank())


@blueprint.post("")
def rule(tournament_id: str) -> ResponseReturnValue:
    overview, form = overview_for(RULE, tournament_id), Form.sent("bot", "ruling", "reason")
    with form.catching():
        ruling, mistakes = form.values.get("ruling", ""), form.blanks("bot", "reason")
        mistakes |= {} if ruling in _RULINGS else {"ruling": "Choose one."}
        given = load_form(RulingSchema(), form.filled("bot", "reason"), mistakes)
        _RULINGS[ruling](current_context(), visitor(), tournament_id, **given)
        return done(".show", ruling, tournament_id=tournament_id)
    return _page(overview, form)


@blueprint.post("/reinstate")
def reinstate(tournament_id: str) -> ResponseReturnValue:
    entry = load(EntrySchema(), Form.sent().filled("bot"))
    rulings.reinstate(current_context(), visitor(), tournament_id, entry["bot"])
    return done(".show", "reinstated", tournament_id=tournament_id)


@blueprint.post("/late-work")
def add_late_work(tournament_id: str) -> ResponseReturnValue:
    overview, form = overview_for(RULE, tournament_id), Form.sent("work")
    with form.catching():
        try:
            entry = load_form(EntrySchema(), {"bot": form.values.get("work", "")}, {})
            rulings.add_entrant(current_context(), visitor(), tournament_id, entry["bot"])
        except Invalid as refusal:
            raise Invalid({"work": " ".join(refusal.errors.values())}) from None
        return done(".show", "added", tournament_id=tournament_id)
    return _page(overview, form)


@blueprint.post("/release")
def release(tournament_id: str) -> ResponseReturnValue:
    overview, form, released = (
        overview_for(RULE, tournament_id),
        Form.sent("student"),
        "undo" not in request.form,
    )
    with form.catching():
        name = load_form(ReleaseSchema(), form.filled("student"), form.blanks("student"))["name"]
        extensions.set_released(current_context(), visitor(), tournament_id, name, released=released)
        return done(".show", "released" if released else "withheld", tournament_id=tournament_id)
    return _page(overview, form)


@blueprint.post("/retry")
def retry(tournament_id: str) -> ResponseReturnValue:
    leases.retry(current_context(), visitor(), tournament_id)
    return done(".show", "retried", tournament_id=tournament_id)


def _late_work(overview: Overview) -> list[Bot]:
    """Its players' bots whose newest version could play, and doesn't. The latest come first."""
    tournament, playing = overview.tournament, {each.version_id for each in overview.everyone}
    bots = [
        bot
        for bot in enterable_bots(require_user(visitor()))
        if bot.owner
        and bot.version.status == "ready"
        and bot.version.id not in playing
        and KINDS[bot.kind].public_name in tournament.allowed_kinds
        and tournament.group in (None, *bot.owners_groups)
    ]
    return sorted(bots, key=lambda bot: bot.version.submitted_at, reverse=True)


def _page(overview: Overview, form: Form) -> ResponseReturnValue:
    ctx, user, tournament = current_context(), visitor(), overview.tournament
    private = tournament.visibility == "private"
    return render(
        "marking/rulings.html",
        overview,
        form,
        late_work=_late_work(overview) if tournament.format.takes_late_work else [],
        students=[row.student for row in gradebook(ctx, user, tournament.id)] if private else [],
        releases=extensions.list_releases(ctx, user, tournament.id),
    )
