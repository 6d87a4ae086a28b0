"""Makes failures at random under running tournaments: python -m tests.workers.soak [FAILURES] [--seed N]

Each tournament has the same seed, and must end with the games and standings of an undisturbed run.
"""

import random
import tempfile
import time
from collections import Counter
from pathlib import Path

import click

from tests.support import work
from tests.support.failures import Saboteur
from tests.support.servers import Cluster, serving
from tests.support.stores import running_stores

_LONGEST_CALM_SECONDS = 3


@click.command(help=__doc__)
@click.argument("failures", default=100)
@click.option("--seed", default=1)
def soak(failures, seed):
    with (
        tempfile.TemporaryDirectory() as folder,
        running_stores(Path(folder, "stores")) as stores,
        serving(Cluster(Path(folder), stores, {})) as cluster,
    ):
        try:
            _soak(Saboteur(cluster, games_per_match=200), failures, random.Random(seed))
        except BaseException:
            click.echo(cluster.log[-20_000:], err=True)
            raise


def _soak(saboteur, failures, dice):
    made, tournaments = Counter(), 0
    while made.total() < failures:
        saboteur.begin()
        while made.total() < failures and saboteur.catch_the_victim_at_work():
            failure = dice.choice(Saboteur.FAILURES)
            made[failure] += 1
            click.echo(f"{made.total():4} {failure}")
            saboteur.inflict(failure)
            time.sleep(dice.uniform(0, _LONGEST_CALM_SECONDS))
        if work.outcome(saboteur.cluster, saboteur.tournament) != saboteur.undisturbed:
            raise click.ClickException("A tournament ended differently from the undisturbed one.")
        tournaments += 1
    click.echo(f"{made.total()} failures in {tournaments} tournaments changed no game: {dict(made)}")


if __name__ == "__main__":
    soak()
