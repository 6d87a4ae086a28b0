import re


def test_an_author_finds_their_results_and_their_losses(eights, log_in, write_bot, server):
    me = log_in().name
    write_bot(
        "print('hm')", "assert view.rules.hand_size != 6 or random.random() > 0.05", top="import random"
    )
    eights("submit")
    assert "in no tournament" in eights("results").out
    rules = '{"hand_size": 6}'
    eights(f"schedule {me} greedy random --games 10 --seed 1 --watch --rules", rules)
    standings = eights("standings --json").json
    cup, (row,) = standings["tournament"], [row for row in standings["items"] if row["bot"] == me]

    assert re.search(
        rf"{cup} .* finished +1 +{row['rank']} of 3 +{row['win_rate']:.1%}", eights("results").out
    )
    for option in ("--bot", "--owner"):
        assert [found["id"] for found in eights("tournaments --json", option, me).json["items"]] == [cup]
    counts = {
        outcome: len(eights("games --json --outcome", outcome).json["items"])
        for outcome in ("won", "drawn", "lost", "forfeited")
    }
    assert counts["won"] + counts["drawn"] / 2 == row["wins"]
    assert counts["won"] + counts["drawn"] + counts["lost"] == 20
    assert counts["forfeited"] == row["fault_count"] > 0
    listed = eights("games --outcome forfeited").out
    assert "(exception)" in listed
    assert server.anonymous.get(listed.split()[-1]).status_code == 200
    assert f"eights logs {me}@1 --tournament {cup}" in eights("faults").out
    assert "admission" not in eights("logs --tournament", cup).out


def test_standings_show_the_thinking_time_of_the_bots_that_were_measured(eights, log_in):
    log_in()
    watched = eights("schedule counter greedy --games 2 --watch")
    assert re.search(r"Of its clock\n.*\ncounter@1 ", watched.err)
    assert "thinking" not in eights("standings --json").json
    assert [time["bot"] for time in eights("standings --json --thinking").json["thinking"]] == ["counter"]
