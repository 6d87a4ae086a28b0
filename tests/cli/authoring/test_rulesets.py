import json
from pathlib import Path

from eights.engine.rulesets import RULESETS


def test_rulesets_are_listed_and_explained(eights):
    assert [item["name"] for item in eights("rulesets --json").json["items"]] == list(RULESETS)
    assert "joker" in eights("rulesets pesten").out.lower()
    Path("saved.json").write_text(json.dumps(eights("rulesets pesten --json").json["rules"]))
    assert eights("play greedy --show --json --rules saved.json").json["rules"]["hand_size"] == 7
