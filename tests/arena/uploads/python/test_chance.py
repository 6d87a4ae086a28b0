import random

import pytest

from eights.arena.uploads.python.chance import IN_USE, Generators, choice, fraction


@pytest.fixture
def twin(monkeypatch):
    """What the standard library makes of the seed that is in use."""
    monkeypatch.setattr(IN_USE, "generators", Generators(b"\x01\x02"))
    return random.Random(258)


def test_the_quick_choice_picks_what_the_standard_library_would(twin):
    for size in [*range(1, 70), 1000]:
        for items in (list(range(size)), tuple(range(size)), "x" * (size - 1) + "y"):
            assert choice(items) == twin.choice(items)
        assert fraction() == twin.random()


def test_it_follows_a_new_seed(twin):
    choice([1, 2])
    for generator in (IN_USE.generators.python(), twin):
        generator.seed(5)
    assert [choice(list(range(99))) for _ in range(9)] == [twin.choice(range(99)) for _ in range(9)]


def test_a_choice_from_nothing_fails_as_ever(twin):
    with pytest.raises(IndexError, match="empty sequence"):
        choice([])
