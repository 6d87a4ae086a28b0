"""What each worker has done lately, for an admin who suspects one machine."""

from flask import Blueprint, render_template, request

from eights_service.http.serving import current_context
from eights_service.http.web.forms import query_paging
from eights_service.http.web.visitors import visitor
from eights_service.operations.jobs.attempts import list_attempts, list_workers

blueprint = Blueprint("workers", __name__)


@blueprint.get("/workers")
def index() -> str:
    ctx, user, only = current_context(), visitor(), request.args.get("worker") or None
    return render_template(
        "workers.html",
        workers=list_workers(ctx, user),
        page=list_attempts(ctx, user, query_paging(50), worker=only, troubled=True),
        only=only,
    )
