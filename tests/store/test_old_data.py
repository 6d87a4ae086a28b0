import pytest

from eights_service.store.migrate import migrations
from tests.store.snapshots import FOLDER, Snapshot, answer_to, fingerprint, upgraded
from tests.support.answers import cut_to
from tests.support.work import RANDOM_BOT, schedule

TAKEN = sorted(file.stem for file in FOLDER.glob("*.json"))
# Worked out afresh at each reading, so a release may improve them.
ESTIMATES = {
    "first_place",
    "interval",
    "rank_range",
    "rating",
    "rating_interval",
    "significant",
    "win_rate_interval",
}


def test_migrations_are_numbered_from_one_with_no_gap_or_repeat():
    numbers = [int(migration.name.partition("_")[0]) for migration in migrations()]
    assert numbers == list(range(1, len(numbers) + 1))


def test_every_migration_has_data_written_under_it():
    assert [migration.name for migration in migrations()] == TAKEN, "Run python -m tests.store.snapshots"


@pytest.mark.parametrize("migration", migrations(), ids=lambda migration: migration.name)
def test_a_released_migration_is_never_edited(migration):
    released = Snapshot.read(migration.name).migration_sha256
    assert fingerprint(migration) == released, "Servers have already run it: add a new migration instead"


@pytest.mark.parametrize("migration", TAKEN)
def test_data_written_under_an_earlier_schema_reads_the_same_and_can_be_added_to(stores, migration):
    snapshot = Snapshot.read(migration)
    assert snapshot.answers
    with upgraded(snapshot, stores) as player:
        for path, then in snapshot.answers.items():
            assert cut_to(answer_to(player, path), then, ESTIMATES) == cut_to(then, then, ESTIMATES), path
        assert player.post("/v1/bots", json={"name": "newer", "source": RANDOM_BOT}).status_code == 201
        assert schedule(player, ["mine", "greedy"])
