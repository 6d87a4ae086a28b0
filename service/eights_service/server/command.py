"""The `eights-server` command. Each subcommand imports what it needs, so that each starts quickly."""

import os
import socket
import sys
from pathlib import Path
from typing import Any

import click

if sys.platform == "win32":  # The libraries that the imports below need are not installed there.
    sys.exit("Error: The server does not run on Windows. Use docker compose, or WSL.")

from eights_service.config.logs import configure_logging
from eights_service.config.settings import Settings, SettingsError, misspelt_variables
from eights_service.server import ServerError
from eights_service.store.database import DatabaseUnavailable, TransientDatabaseError
from eights_service.store.migrate import SchemaError


class _Commands(click.Group):
    """Shows what the person can put right as a short message, without a traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (ServerError, SettingsError, SchemaError, PermissionError) as error:
            raise click.ClickException(str(error)) from error
        except TransientDatabaseError as error:
            hint = " (is DATABASE_URL right?)" if isinstance(error, DatabaseUnavailable) else ""
            cause = str(error).partition("\n")[0]
            raise click.ClickException(f"Cannot use Postgres{hint}: {cause}") from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="eights-arena")
@click.pass_context
def main(ctx: click.Context) -> None:
    """Run an Eights server. Settings come from the environment: see docs/server.md."""
    ctx.obj = Settings.from_env()
    configure_logging(ctx.obj)


@main.command()
@click.option("--demo/--no-demo", default=True, help="Schedule a small tournament on the first start.")
@click.pass_obj
def up(settings: Settings, demo: bool) -> None:
    """Run everything: Postgres, Redis, the API and a worker."""
    from eights_service.server.up import run_everything

    for wrong, right in misspelt_variables().items():
        click.echo(f"Warning: {wrong} is not a setting. Did you mean {right}?", err=True)
    run_everything(settings, demo=demo)


@main.command()
@click.option("--listener-fd", type=int, hidden=True)
@click.pass_obj
def api(settings: Settings, listener_fd: int | None) -> None:
    """Run the API and the pages alone."""
    from eights_service.server.http import listen, serve
    from eights_service.server.stores import running_stores

    settings = running_stores(settings)
    serve(settings, listen(settings) if listener_fd is None else socket.socket(fileno=listener_fd))


@main.command()
@click.pass_obj
def worker(settings: Settings) -> None:
    """Run a worker alone, on this machine or another."""
    from eights_service.server.stores import running_stores, store_variables

    if settings.workers == 0:
        raise ServerError("EIGHTS_WORKERS is 0, so this worker would play nothing.")
    environment = {**os.environ, **store_variables(running_stores(settings))}
    os.execve(sys.executable, [sys.executable, "-P", "-m", "eights_workers"], environment)


@main.command()
@click.pass_obj
def migrate(settings: Settings) -> None:
    """Set up a new database, or bring one up to date."""
    from eights_service.server.setup import set_up
    from eights_service.server.stores import open_database

    with open_database(settings) as opened:
        applied = set_up(opened, demo=False)
    click.echo(f"Applied {', '.join(applied)}." if applied else "The database is up to date.")


@main.command()
@click.pass_obj
def token(settings: Settings) -> None:
    """Print a new admin token. The old one stops working."""
    from eights_service.server.setup import new_admin_token
    from eights_service.server.stores import open_database

    with open_database(settings, existing=True) as opened:
        click.echo(new_admin_token(opened))


@main.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.pass_obj
def backup(settings: Settings, file: Path) -> None:
    """Save everything to FILE, even while the server runs."""
    from eights_service.server.backups import write_backup
    from eights_service.server.stores import open_database

    with open_database(settings, existing=True) as opened:
        write_backup(opened.database_url, file)
    click.echo(f"Saved {file} ({file.stat().st_size:,} bytes). It holds secrets: keep it private.")


@main.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.pass_obj
def restore(settings: Settings, file: Path) -> None:
    """Load a backup into a new data folder or an empty database."""
    from eights_service.server.backups import restore_backup
    from eights_service.server.stores import open_database

    with open_database(settings) as opened:
        restore_backup(opened.database_url, file)
    click.echo(f"Restored {file}.")
