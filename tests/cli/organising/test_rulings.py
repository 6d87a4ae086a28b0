def test_an_admin_has_matches_played_again_disqualifies_and_reinstates(eights, log_in, server):
    log_in(server.admin)
    cup = eights("schedule greedy random counter --games 2 --watch --json").json["tournament"]
    assert "Played again: random@1. Outage" in eights(f"redeal {cup} random --reason Outage --watch").out
    assert "counter is disqualified" in eights(f"disqualify {cup} counter --reason Copied").out
    table = eights("standings --json", cup).json
    assert {row["bot"]: row["games"] for row in table["items"]} == {"greedy": 2, "random": 2}
    assert "Disqualified: counter@1. Copied" in eights("standings", cup).out
    eights("reinstate", cup, "counter")
    assert [row["games"] for row in eights("standings --watch --json", cup).json["items"]] == [4, 4, 4]
