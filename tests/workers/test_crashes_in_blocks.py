"""Each crash once more, while the worker has a block in hand."""

import pytest

from tests.support import work
from tests.support.failures import Saboteur
from tests.workers import test_crashes

pytestmark = pytest.mark.long


class BlockSaboteur(Saboteur):
    JOBS_TO_CATCH = "j.id IN (SELECT min(id) FROM jobs WHERE block IS NOT NULL GROUP BY block)"


@pytest.fixture(scope="module")
def saboteur(cluster):
    return BlockSaboteur(cluster, work.RANDOM_BOT, guessers=9, games_per_match=100)


@pytest.mark.parametrize("failure", Saboteur.FAILURES)
def test_a_failure_changes_no_game_and_blames_no_bot(saboteur, failure):
    test_crashes.test_a_failure_changes_no_game_and_blames_no_bot(saboteur, failure)
