from eights_workers import usage


def test_seconds_add_up_fade_and_are_at_last_forgotten(monkeypatch):
    now = 0.0
    monkeypatch.setattr(usage, "monotonic", lambda: now)
    used = usage.Usage()
    used.add([1, 2], 4)

    now += usage.HALF_LIFE_SECONDS
    used.add([2], 1)
    assert used.now() == {1: 2, 2: 3}

    now += 100 * usage.HALF_LIFE_SECONDS
    used.add([3], 1)
    assert used.now() == {3: 1}
