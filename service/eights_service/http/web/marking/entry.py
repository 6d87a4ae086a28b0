"""A player's own entry: handing a file in, which version will play, pinning one, and released games."""

from functools import partial

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from eights_service.http.schemas.bots import SubmissionFormSchema
from eights_service.http.schemas.fields import load
from eights_service.http.schemas.files import Upload
from eights_service.http.schemas.tournaments import EntrySchema
from eights_service.http.serving import current_context
from eights_service.http.web.bots import with_last_move_time
from eights_service.http.web.choices import every_item
from eights_service.http.web.forms import Form, idempotency_key, load_form
from eights_service.http.web.groups.layout import done
from eights_service.http.web.marking.layout import render
from eights_service.http.web.visitors import takes_a_file, visitor
from eights_service.model.errors import Invalid
from eights_service.operations.access import JOIN, OWN_BOT, may, require_user
from eights_service.operations.bots import catalog, submitting
from eights_service.operations.tournaments import extensions, rulings, viewing
from eights_service.operations.tournaments.outlook import outlooks

blueprint = Blueprint("entry", __name__, url_prefix="/tournaments/<tournament_id>/entry")


@blueprint.get("")
def show(tournament_id: str) -> ResponseReturnValue:
    return _page(tournament_id, Form.blank())


@blueprint.post("")
@takes_a_file
def hand_in(tournament_id: str) -> ResponseReturnValue:
    user, form = require_user(visitor()), Form.sent("file", "note", "name")
    tournament = viewing.get_visible(current_context(), user, tournament_id)
    with form.catching():
        if not (file := request.files.get("file")):
            raise Invalid({"file": "Choose a file."})
        given = {"file": Upload(file.read(), file.filename), "tournament": tournament.id}
        submission = load_form(SubmissionFormSchema(), given | form.filled("note", "name"), {})
        submitting.submit(current_context(), user, with_last_move_time(user, submission), idempotency_key())
        return done(".show", "received", tournament_id=tournament_id)
    return _page(tournament_id, form)


@blueprint.post("/pin")
def pin(tournament_id: str) -> ResponseReturnValue:
    """Takes `name@2`, or a bare name for the newest again."""
    entry = load(EntrySchema(), Form.sent().filled("bot"))
    rulings.add_entrant(current_context(), visitor(), tournament_id, entry["bot"])
    return done(".show", "pinned" if "@" in entry["bot"] else "unpinned", tournament_id=tournament_id)


def _page(tournament_id: str, form: Form) -> ResponseReturnValue:
    ctx, user = current_context(), require_user(visitor())
    overview = viewing.describe(ctx, user, tournament_id)
    tournament = overview.tournament
    entries = [each for each in overview.everyone if may(user, OWN_BOT, each) and not each.baseline]
    versions = {
        each.bot: list(every_item(partial(catalog.list_versions, ctx, user, each.bot, retired_too=True)))
        for each in entries
    }
    own = (each for each in extensions.list_extensions(ctx, user, tournament.id) if each.user_id == user.id)
    extension = next(own, None)
    extended = extension is not None and extension.deadline > tournament.read_at and not tournament.settled
    checking = any(each.status == catalog.CHECKING for listed in versions.values() for each in listed)
    return render(
        "marking/entry.html",
        overview,
        form,
        every=0 if request.method == "POST" else 1 if checking else 10,
        entries=entries,
        versions=versions,
        outlooks=outlooks(ctx, overview),
        extension=extension,
        is_open=may(user, JOIN, tournament) and (tournament.takes_entries or extended),
        has_release=any(
            each.user_id == user.id for each in extensions.list_releases(ctx, user, tournament.id)
        ),
        upload_limit=ctx.settings.limits.max_upload_bytes,
    )
