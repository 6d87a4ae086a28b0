from pathlib import Path

from eights.cli.common import terminal
from eights.cli.local.dialling import lines
from eights.client import Client, Unreachable
from tests.support.commands import Terminal, rows_by_bot
from tests.support.endpoints import StubEndpoint
from tests.support.work import schedule

SLOW = ("--move-time-ms", "9000")


def faults_of(eights, entrant):
    run = eights(f"schedule {entrant} random --games 2 --time-bank-ms 30000 --watch --json")
    return rows_by_bot(run)[entrant.partition("@")[0]]["fault_count"]


def test_a_file_plays_and_each_edit_is_a_version_that_answers_for_itself(eights, log_in, write_bot, server):
    me = log_in().name
    lab = schedule(server.admin, [], open=True)
    write_bot(top="import urllib3")
    with Terminal("connect", "--tournament", lab, *SLOW) as author:
        author.expect(f"{me}@1 is ready")
        assert [
            entrant["bot"] for entrant in server.admin.get(f"/v1/tournaments/{lab}").json()["entrants"]
        ] == [me]
        assert "not connected" not in eights("bots --mine").out

        Path("bot.py").write_text("def play(view")
        author.expect("No new version was made")
        write_bot("return 'pass'")
        author.expect(f"{me}@2 is rejected")
        assert faults_of(eights, f"{me}@1") == 0
        author.expect(f"{me}@1 is playing in tournament")

        author.type("")
        author.expect(f"Made {me}@3")
        author.press_ctrl_c()
        assert author.exit_code() == 130
    assert "eights/cli" not in author.seen


def test_an_exception_is_recorded_as_one_with_its_line(eights, log_in, write_bot):
    me = log_in().name
    write_bot("assert view.rules.hand_size != 6, 'six cards ' + chr(0) + chr(0xD800)")
    with Terminal("connect", *SLOW) as author:
        author.expect(f"{me}@1 is ready")
        eights(f"schedule {me} greedy --games 2 --time-bank-ms 30000 --watch --rules", '{"hand_size": 6}')
    fault = eights("faults --json", me).json["items"][0]
    assert fault["cause"] == "exception"
    assert "line " in fault["message"] and "AssertionError: six cards" in fault["message"]


def test_a_program_connects_again_as_the_same_version_until_it_has_changed(eights, log_in, write_program):
    me = log_in().name
    for version, edits in ((1, []), (1, []), (2, ["pass"])):
        with Terminal("connect", *SLOW, "--", *write_program(*edits)) as author:
            author.expect(f"{me}@{version} is ready")
            assert faults_of(eights, me) == 0


def test_a_rejection_that_no_edit_can_follow_ends_the_command(eights, log_in, write_program):
    log_in()
    run = eights("connect --no-watch --move-time-ms 9000 --", *write_program("print('hello')"), code=1)
    assert "Print debug text to standard error" in run.out


def test_a_lost_connection_is_made_again_with_the_same_answer(eights, log_in, monkeypatch):
    me, sent, poll = log_in().name, [], Client.poll

    def unreliable(client, name, **fields):
        if client.bot(name).status != "checking":
            raise KeyboardInterrupt
        if "id" in fields and sent.count(fields["id"]) < 2:
            sent.append(fields["id"])
            raise Unreachable("The network is down.")
        return poll(client, name, **fields)

    monkeypatch.setattr(Client, "poll", unreliable)
    monkeypatch.setattr(lines, "_FIRST_PAUSE", 0.001)
    with StubEndpoint() as stub:
        run = eights("connect --json", stub.url, *SLOW, code=130)
    assert run.json["name"] == me
    assert "The network is down. Trying again" in run.err
    assert "Connected again" in run.err
    assert sum(len(request.turns) for request in stub.received) == 4
    assert eights("bots --json", me).json["status"] == "ready"


def test_nothing_is_registered_for_a_bot_that_cannot_run_or_over_an_upload_unasked(
    eights, log_in, write_bot, monkeypatch
):
    me = log_in().name
    write_bot()
    eights("submit --wait 0")
    assert "goes after --" in eights("connect node", code=2).err
    assert "can't be run" in eights("connect -- no-such-program", code=2).err
    monkeypatch.setattr(terminal, "is_interactive", lambda: True)
    monkeypatch.setattr(terminal, "confirm", lambda question: False)
    assert "Nothing was changed" in eights("connect", code=1).err
    assert eights("bots --json", me).json["version"] == 1
