def test_an_admin_sees_which_worker_had_a_tournaments_timeouts(eights, log_in, server, write_bot):
    log_in(server.admin)
    write_bot("if view.rules.target_score == 2: time.sleep(5)", top="import time")
    eights("submit bot.py --name oversleeper")
    schedule = (
        "schedule oversleeper greedy --games 2 --move-time-ms 1 --time-bank-ms 1 --watch --json --rules"
    )
    cup = eights(schedule, '{"target_score": 2}', "--seed", "fixed").json["tournament"]

    [worker] = eights("workers --json --tournament", cup).json["items"]

    assert (worker["alive"], worker["games"]) == (True, 2)
    assert worker["timeouts"] > 0
    assert "alive" in eights("workers").out
    assert "stored" in eights("workers --troubled --tournament", cup).out
