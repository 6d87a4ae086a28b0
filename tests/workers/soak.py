"""Makes failures at random under running tournaments: python -m tests.workers.soak [FAILURES]

Each tournament must end with no fault, and with the games and standings of an undisturbed run from its seed.
The kinds of failure come in shuffled rounds, so that every kind is made about equally often.
"""

import itertools
import random
import resource
import shutil
import tempfile
import threading
import time
import traceback
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from tests.support.soaking import SoakSaboteur, soaked_server


class Schedule:
    """Hands out the failures to the servers, until there are no more or the time is up."""

    def __init__(self, failures, seconds):
        self.survived = Counter()
        self._failures, self._total = iter(failures), len(failures)
        self._began, self._seconds = time.monotonic(), seconds
        self._lock = threading.Lock()

    @property
    def elapsed(self):
        return time.monotonic() - self._began

    def take(self):
        with self._lock:
            return next(self._failures, None) if self.elapsed < self._seconds else None

    def note_survived(self, server, failure, seconds):
        with self._lock:
            self.survived[failure] += 1
            progress = f"{self.survived.total():4}/{self._total} at {self.elapsed:4.0f} s"
            click.echo(f"{progress}, server {server}: {failure} ({seconds:.1f} s)")

    def stop(self):
        self._seconds = 0


@click.command(help=__doc__)
@click.argument("failures", default=100)
@click.option("--seed", default=1, help="Decides the failures' order and lengths.")
@click.option("--servers", default=1, help="How many to soak side by side. Each mostly waits.")
@click.option("--minutes", default=120.0, help="Make no more failures after this long.")
@click.option("--kind", "kinds", multiple=True, type=click.Choice(SoakSaboteur.FAILURES), help="Only these.")
def soak(failures, seed, servers, minutes, kinds):
    # A silenced connection is kept open for good.
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    dice, kinds = random.Random(seed), kinds or SoakSaboteur.FAILURES
    rounds = itertools.chain.from_iterable(dice.sample(kinds, len(kinds)) for _ in itertools.count())
    schedule = Schedule(list(itertools.islice(rounds, failures)), minutes * 60)
    with ThreadPoolExecutor(servers) as threads:
        try:
            counts = list(
                threads.map(lambda number: _soak_one(number, schedule, seed), range(1, servers + 1))
            )
        finally:
            schedule.stop()
    survived = schedule.survived
    click.echo(f"Survived {survived.total()} failures in {schedule.elapsed:.0f} s: {dict(survived)}")
    click.echo(f"Checked: {dict(sum(filter(None, counts), Counter()))}")
    if None in counts:
        raise click.ClickException(f"{counts.count(None)} of {servers} servers did not come through.")
    if survived.total() < failures:
        raise click.ClickException("The time was up before the last failure.")


def _soak_one(number, schedule, seed):
    """Gives what was checked; or None if the server went wrong, and then keeps its logs and its data."""
    folder, failure = Path(tempfile.mkdtemp(prefix="eights-soak-")), None
    try:
        with soaked_server(folder, random.Random(f"{seed} {number}")) as saboteur:
            while failure := schedule.take():
                began = time.monotonic()
                saboteur.strike(failure)
                schedule.note_survived(number, failure, time.monotonic() - began)
            saboteur.finish()
    except Exception:
        click.echo(f"Server {number} went wrong, at {failure}. See {folder}.\n{traceback.format_exc()}")
        return None
    shutil.rmtree(folder)
    return saboteur.counts


if __name__ == "__main__":
    soak()
