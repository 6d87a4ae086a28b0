from pathlib import Path

from tests.support.endpoints import StubEndpoint


def test_check_names_the_line_to_mend(eights, write_bot):
    write_bot("view.hand[99]")
    assert "IndexError: list index out of range (bot.py, line 3" in eights("check", code=1).out


def test_check_rejects_a_file_that_a_server_would_not_take(eights):
    Path("bot.zip").write_text("def play(view): ...")
    verdict = eights("check bot.zip --json", code=1).json
    assert verdict["status"] == "rejected"
    assert "not a zip archive" in verdict["rejection"]


def test_a_slow_endpoint_is_checked_with_few_calls(eights):
    with StubEndpoint() as stub:
        eights("check", stub.url, "--move-time-ms", 9000)
    assert sum(len(request.turns) for request in stub.received) == 4
