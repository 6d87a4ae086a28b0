"""The list of bots, a bot's pages, and the form that submits one."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from io import BytesIO
from typing import Any

from flask import Blueprint, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from eights.arena.uploads import LANGUAGES, PYTHON
from eights.kinds import KINDS
from eights_service.http.schemas.bots import SubmissionFormSchema
from eights_service.http.schemas.files import Upload
from eights_service.http.serving import current_context
from eights_service.http.web.choices import every_item, joinable_tournaments, own_bots
from eights_service.http.web.forms import Form, idempotency_key, load_form, query_paging, see_other
from eights_service.http.web.visitors import takes_a_file, visitor
from eights_service.model.errors import Forbidden, NotFound
from eights_service.model.users import User
from eights_service.operations.access import MANAGE_BOT, OWN_BOT, READ_BOT, READ_OUTPUT, may, require_user
from eights_service.operations.bots import catalog, submitting
from eights_service.operations.bots.faults import list_faults
from eights_service.operations.bots.naming import default_bot_name
from eights_service.operations.practice import opponents
from eights_service.operations.results.appearances import Appearance, list_appearances
from eights_service.operations.tournaments.viewing import get_visible, sees_results

blueprint = Blueprint("bots", __name__)

STARTER = '''def play(view):
    """Shed the costliest plain card, and keep the eights for later."""
    plain = [move for move in view.legal_moves if move.card and move.card.rank != "8"]
    if plain:
        return max(plain, key=lambda move: view.points(move.card))
    return view.legal_moves[0]
'''

_FOR_EVERY_WAY = ("name", "note", "tournament", "move_time_ms")
_FOR_AN_ENDPOINT = ("url", "secret", "batch_size", "max_concurrency")


@blueprint.get("/bots")
def index() -> str:
    user = visitor()
    page = catalog.list_bots(current_context(), user, query_paging(200))
    return render_template("bots/list.html", page=page, own=own_bots(user) if user else [])


@blueprint.get("/bots/<name>")
def show(name: str) -> str:
    return _render(
        "bots/results.html", name, page=list_appearances(current_context(), visitor(), name, query_paging(10))
    )


@blueprint.get("/bots/<name>/versions")
def versions(name: str) -> str:
    page = catalog.list_versions(current_context(), visitor(), name, query_paging(50), retired_too=True)
    return _render("bots/versions.html", name, page=page)


@blueprint.get("/bots/<name>/versions/<int(max=999999999):number>/source")
def source(name: str, number: int) -> ResponseReturnValue:
    upload = catalog.get_source(current_context(), visitor(), name, number, retired_too=True)
    return send_file(BytesIO(upload.content), "application/octet-stream", True, upload.filename)


@blueprint.get("/bots/<name>/faults")
def faults(name: str) -> str:
    ctx, user, only = current_context(), visitor(), request.args.get("tournament")
    page = list_faults(ctx, user, name, query_paging(20), tournament_id=only, retired_too=True)
    replayable = {each for each in {fault.tournament_id for fault in page.items} if _games_are_open(each)}
    return _render(
        "bots/faults.html", name, page=page, replayable=replayable, only=only and get_visible(ctx, user, only)
    )


@blueprint.get("/bots/<name>/logs")
def logs(name: str) -> str:
    page = catalog.list_logs(current_context(), visitor(), name, query_paging(10), retired_too=True)
    return _render("bots/logs.html", name, page=page)


@blueprint.post("/bots/<name>/recheck")
def recheck(name: str) -> ResponseReturnValue:
    return see_other(url_for(".show", name=catalog.recheck(current_context(), visitor(), name).name))


@blueprint.get("/submit")
def submit_form() -> str:
    user = require_user(visitor())
    start = {"way": "source", "source": STARTER, "tournament": request.args.get("tournament", "")}
    if name := request.args.get("revise"):
        start |= _as_last_submitted(user, name)
    elif user.memberships:
        # In a course a name must give nobody away, and the bot that has it may be the graded entry.
        start["name"] = default_bot_name(current_context(), user, start["tournament"] or None)
        with suppress(NotFound, Forbidden):
            start |= _as_last_submitted(user, start["name"])
    return _submit_page(Form.blank(start))


@blueprint.post("/submit")
@takes_a_file
def submit() -> ResponseReturnValue:
    user, form = (
        require_user(visitor()),
        Form.sent("file", "source", "language", *_FOR_EVERY_WAY, *_FOR_AN_ENDPOINT),
    )
    way = form.values.get("way", "source")
    with form.catching():
        bot = submitting.submit(
            current_context(), user, with_last_move_time(user, _submission(form, way)), idempotency_key()
        )
        return see_other(url_for(".show", name=bot.name))
    return _submit_page(form), form.status


def with_last_move_time(user: User, submission: submitting.Submission) -> submitting.Submission:
    """A form that leaves it out keeps the move time of the bot's version before."""
    if submission.move_time_ms is None:
        name = submission.name or default_bot_name(current_context(), user, submission.tournament)
        with suppress(NotFound):
            bot = catalog.get_bot(current_context(), user, name, retired_too=True)
            return replace(submission, move_time_ms=bot.version.move_time_ms)
    return submission


def _games_are_open(tournament_id: str) -> bool:
    try:
        return sees_results(visitor(), get_visible(current_context(), visitor(), tournament_id))
    except NotFound:
        return False


def _as_last_submitted(user: User, name: str) -> dict[str, str]:
    """The form's fields for a bot's next version. Pasted code comes back to be edited."""
    bot = catalog.get_bot(current_context(), user, name, retired_too=True)
    kept = {"name": bot.name, "move_time_ms": str(bot.version.move_time_ms or "")}
    if bot.connected is not None:
        return {**kept, "way": "connect"}
    if bot.endpoint and KINDS[bot.kind].is_remote:
        return {**kept, "way": "url", "url": bot.endpoint.url}
    upload = catalog.get_source(current_context(), user, bot.name, bot.version.number, retired_too=True)
    if bot.version.filename or b"\0" in upload.content:
        return {**kept, "way": "file"}
    if (language := KINDS[bot.kind].language) and language != PYTHON.name:
        kept["language"] = language
    return {**kept, "source": upload.content.decode(errors="replace")}


def _submission(form: Form, way: str) -> Any:
    """From the fields of the one way that was chosen: a browser sends the hidden ones too."""
    given: dict[str, object] = {**form.filled(*_FOR_EVERY_WAY)}
    mistakes = form.blanks("name")
    if way == "url":
        given |= {"url": "", **form.filled(*_FOR_AN_ENDPOINT)}
        mistakes |= form.blanks("url")
    elif way == "connect":
        given["connect"] = True
    elif way != "file":
        # A browser sends every line break as CRLF, whatever was pasted.
        given["source"] = form.values.get("source", "").replace("\r\n", "\n")
        given |= form.filled("language")
        mistakes |= form.blanks("source")
    elif file := request.files.get("file"):
        given["file"] = Upload(file.read(), file.filename)
    else:
        given["file"], mistakes["file"] = Upload(b"", None), "Choose a file."
    return load_form(SubmissionFormSchema(), given, mistakes)


def _submit_page(form: Form) -> str:
    tournaments = [(each.id, each.name) for each in joinable_tournaments(require_user(visitor()))]
    limit = current_context().settings.limits.max_upload_bytes
    languages = [(each.name, each.title) for each in LANGUAGES.values() if not each.is_compiled]
    return render_template(
        "bots/submit.html", form=form, tournaments=tournaments, languages=languages, upload_limit=limit
    )


def _entries(bot: catalog.Bot) -> list[Appearance]:
    """Where it is still to play, for those who look after it."""
    if not (bot.owner and may(visitor(), MANAGE_BOT, bot)):
        return []
    return list(
        every_item(partial(list_appearances, current_context(), visitor(), bot.name, unfinished=True))
    )


def _render(template: str, name: str, **values: Any) -> str:
    user = visitor()
    bot = catalog.get_bot(current_context(), user, name, retired_too=True)
    return render_template(
        template,
        bot=bot,
        manages=may(user, MANAGE_BOT, bot) and bot.owner is not None,
        reads=may(user, READ_BOT, bot) and bot.owner is not None,
        reads_output=may(user, READ_OUTPUT, bot) and bot.owner is not None,
        owns=may(user, OWN_BOT, bot),
        entries=_entries(bot),
        playable=opponents.is_playable(current_context(), bot.id),
        may_open=bot.owner is not None and opponents.may_open(current_context(), user, bot),
        refresh_seconds=1 if bot.version.status == catalog.CHECKING else 15 if bot.connected is None else 3,
        **values,
    )
