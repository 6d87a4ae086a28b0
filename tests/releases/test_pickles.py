"""A view that a release pickled, as for a set of training data, reads the same."""

import json
import pickle

import pytest

from tests.support.installs import run

pytestmark = pytest.mark.long

PICKLING = """
import json, pickle, sys
from eights import Game

game, pickled, shown = Game(3, {"decks": 2, "hand_size": 12, "target_score": 60}, seed=5), [], []
while not game.over:
    pickled.append(pickle.dumps(game.view()))
    shown.append(game.view().to_json())
    game.apply(game.legal_moves()[-1 if len(shown) < 90 else 0])
with open(sys.argv[1], "wb") as file:
    pickle.dump(pickled, file)
print(json.dumps(shown))
"""


def test_pickled_views_have_the_same_fields(release, tmp_path):
    shown = json.loads(run(release.python, "-c", PICKLING, file := tmp_path / "views.pickle"))
    views = [pickle.loads(each).to_json() for each in pickle.loads(file.read_bytes())]
    assert any(len(set(view["hand"])) < len(view["hand"]) for view in views)
    assert [{name: view[name] for name in shown[0]} for view in json.loads(json.dumps(views))] == shown
