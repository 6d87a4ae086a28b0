"""`eights workers`."""

from itertools import islice

import click

from eights.cli.common import terminal
from eights.cli.common.options import json_option
from eights.cli.common.server import with_client
from eights.client import Attempt, Client, Worker

_COUNTS = ("Games", "Timeouts", "Unreachable")
_MOST_ATTEMPTS = 50


@click.command()
@click.option("--tournament", help="Count only this tournament's games.")
@click.option("--troubled", is_flag=True, help="List the latest attempts that failed or had such a fault.")
@json_option
@with_client
def workers(client: Client, tournament: str | None, troubled: bool, as_json: bool) -> None:
    """Show what each worker has done, and whether one has the timeouts.

    \b
    Examples:
      eights workers
      eights workers --tournament TOURNAMENT --troubled
    """
    if troubled:
        attempts = list(islice(client.attempts(tournament=tournament, troubled=True), _MOST_ATTEMPTS))
        items, rows = [each.json for each in attempts], list(map(_attempt_row, attempts))
        headings: tuple[str, ...] = ("Ended", "Worker", "Job", "Outcome", *_COUNTS)
    else:
        found = list(client.workers(tournament=tournament))
        items, rows = [each.json for each in found], list(map(_worker_row, found))
        headings = ("Worker", "State", "Attempts", "Failed", *_COUNTS)
    if as_json:
        terminal.say_json({"items": items})
    elif rows:
        terminal.show(terminal.table(headings, rows, numbers=("Attempts", "Failed", *_COUNTS)))
    else:
        terminal.say("No attempt has had trouble." if troubled else "No worker is running.")


def _worker_row(worker: Worker) -> tuple[object, ...]:
    attempts = (worker.attempts, worker.failed_attempts)
    return (worker.name, "alive" if worker.alive else "gone", *attempts, *_counts(worker))


def _attempt_row(attempt: Attempt) -> tuple[object, ...]:
    job = f"match {attempt.match}" if attempt.match else f"admitting {attempt.bot}@{attempt.version}"
    return (terminal.local_time(attempt.ended_at), attempt.worker, job, attempt.outcome, *_counts(attempt))


def _counts(of: Worker | Attempt) -> tuple[int, int, int]:
    return of.games, of.timeouts, of.unreachable
