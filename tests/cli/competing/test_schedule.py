def test_a_dry_run_counts_the_games_and_schedules_nothing(eights, log_in, server):
    log_in(server.admin)
    before = [tournament["id"] for tournament in eights("tournaments --json").json["items"]]
    assert "300 matches, 30,000 games" in eights("schedule --open --dry-run --expected-entrants 25").out
    assert "greedy" in eights("schedule greedy random --dry-run").out
    assert [tournament["id"] for tournament in eights("tournaments --json").json["items"]] == before
