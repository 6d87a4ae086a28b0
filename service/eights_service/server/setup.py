"""Makes a database ready to serve: its schema, the house bots, the admin, and something to look at."""

from contextlib import closing, suppress

from eights_service.config.settings import Settings
from eights_service.model.errors import Invalid
from eights_service.operations.context import Context
from eights_service.operations.demo import schedule_demo
from eights_service.operations.setup import prepare, renew_admin_token
from eights_service.server import ServerError
from eights_service.server.stores import require_current_schema
from eights_service.store.migrate import migrate, migrations


def set_up(settings: Settings, *, demo: bool) -> list[str]:
    """Return the migrations applied. Prints the admin's token if it has just been made."""
    applied = migrate(settings.database_url)
    ctx = Context(settings)
    with closing(ctx.db):
        if token := prepare(ctx):
            print(f"Admin token (shown only this once): {token}", flush=True)
        if demo and migrations()[0].name in applied:
            with suppress(Invalid):
                schedule_demo(ctx)
    return applied


def new_admin_token(settings: Settings) -> str:
    if settings.admin_token:
        raise ServerError("EIGHTS_ADMIN_TOKEN sets the admin's token. Change it there, or unset it.")
    require_current_schema(settings)
    ctx = Context(settings)
    with closing(ctx.db):
        return renew_admin_token(ctx)
