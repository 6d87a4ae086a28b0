"""A position that is copied from a replay is the view that the engine gave."""

import pytest

from eights import View
from eights_service.http.web.games.positions import as_python, view_at
from tests.http.web.test_frames import ODD_RULES, positions


@pytest.mark.parametrize("name", ["classic", "pesten", "aces-unload", "runs-of-draw-cards", "dry-stock"])
def test_the_python_for_a_position_gives_the_view_that_the_seat_had(name):
    record, rules, seen = next(positions(ODD_RULES.get(name, name), 3))
    assert len(seen) > 5
    for done, (view, _) in seen.items():
        copied = eval(as_python(view_at(record, rules, done, 1, [0, 0, 0])), {"View": View})
        assert copied.to_json() == view.to_json() | {"game": "test", "turn": 1}
    assert view_at(record, rules, len(record.events), 1, [0, 0, 0]) is None
