import pytest

from eights.arena.players import Crowded
from eights_service.store.pieces import Pace
from eights_workers import stopwatch
from eights_workers.stopwatch import Stopwatch


class Takes:
    """A bot whose choices take the given seconds, by a clock of its own."""

    def __init__(self, *seconds):
        self.now = 1.0
        self.choices = list(seconds)

    def sit(self, sitting):
        return self

    def choose(self, chairs):
        self.now += self.choices.pop(0)


def test_a_choice_that_raises_counts_too(monkeypatch):
    class Fails(Takes):
        def choose(self, chairs):
            super().choose(chairs)
            raise Crowded

    bot = Fails(3)
    monkeypatch.setattr(stopwatch, "perf_counter", lambda: bot.now)
    watch = Stopwatch(bot, loads=True)
    with pytest.raises(Crowded):
        watch.sit(None).choose([])
    bot.now += 100
    assert watch.seconds == 3


@pytest.mark.parametrize(
    ("loads", "forfeited_all", "pace"),
    [(True, False, Pace(0.3, 8)), (False, False, Pace(1.1, 0)), (False, True, Pace(1.1, 11))],
    ids=["loading is set-up", "an endpoint has no set-up", "failing costs the same for any size"],
)
def test_what_is_paid_once_a_piece_is_told_from_what_is_paid_each_game(
    monkeypatch, loads, forfeited_all, pace
):
    bot = Takes(8, 1, 1)
    monkeypatch.setattr(stopwatch, "perf_counter", lambda: bot.now)
    watch = Stopwatch(bot, loads=loads)

    player = watch.sit(None)
    while bot.choices:
        player.choose([])

    assert watch.pace(games=10, shared_seconds=1, forfeited_all=forfeited_all) == pace
