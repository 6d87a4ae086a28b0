import csv
import io
from pathlib import Path

from eights.cli.common import terminal
from tests.support.commands import Terminal
from tests.support.endpoints import StubEndpoint


def test_an_author_submits_schedules_exports_and_verifies(eights, log_in, write_bot):
    me = log_in().name
    write_bot("if view.turn == 1: print('[bold]hello\\x1b[2J')")
    assert f"{me}@1 is ready." in eights("submit").out
    assert [bot["name"] for bot in eights("bots --mine --json").json["items"]] == [me]
    assert "montecarlo" in eights("bots").out

    shown = eights(f"schedule {me} greedy --games 20 --watch --name", "[red]Cup[/]").out
    assert shown.startswith("[red]Cup[/] (")
    assert "finished, 20 games" in shown
    assert "[red]Cup[/]" in eights("tournaments --status finished").out
    table = eights("standings --json").json
    cup = table["tournament"]
    assert {row["bot"] for row in table["items"]} == {me, "greedy"}
    assert f"in tournament {cup}" in (log := eights("logs").out)
    assert "[bold]hello\\x1b[2J" in log

    exported = csv.DictReader(io.StringIO(eights("export", cup).out.removeprefix("\ufeff")))
    assert [row["bot"] for row in exported] == [row["bot"] for row in table["items"]]
    assert eights("export", cup, "rounds").out.count("\n") == 1 + 2 * table["items"][0]["rounds_played"]
    assert eights("verify --json", cup).json["games"] == 20


def test_a_rejection_fails_submit_and_can_be_read_again(eights, log_in, write_bot):
    me = log_in().name
    write_bot("1 / 0")
    assert "ZeroDivisionError" in eights("submit", code=1).out
    assert "ZeroDivisionError" in eights("bots", me).out
    assert "--name: " in eights("submit --name", "no spaces", code=1).err
    assert "with --name" in eights("submit --name greedy", code=1).err


def test_an_endpoints_owner_is_told_the_secret_that_it_was_given(eights, log_in):
    name = log_in().name
    with StubEndpoint() as stub:
        said = eights("submit", stub.url, "--batch-size", 2, "--move-time-ms", 9000).out
    assert eights("bots --json", name).json["secret"] in said
    assert max(len(request.turns) for request in stub.received) == 2


def test_at_a_terminal_another_file_replaces_a_bot_only_if_its_author_agrees(eights, log_in, write_bot):
    me = log_in().name
    write_bot()
    write_bot(file="experiment.py")
    eights("submit --wait 0")
    for answer, code, newest in (("", 1, "bot.py"), ("y", 0, "experiment.py")):
        with Terminal("submit", "experiment.py", "--wait", "0") as author:
            author.expect(f"{me}@1 came from bot.py")
            author.type(answer)
            assert author.exit_code() == code
        assert eights("bots --json", me).json["filename"] == newest


def test_submit_asks_nothing_of_a_script_or_about_a_new_bot_or_the_same_file(
    eights, log_in, write_bot, monkeypatch
):
    me, asked = log_in().name, []
    for file in ("bot.py", "Zoë's bot.py"):
        write_bot(file=file)
    monkeypatch.setattr(terminal, "confirm", asked.append)
    eights("submit --wait 0")
    eights("submit --wait 0", "Zoë's bot.py")
    monkeypatch.setattr(terminal, "is_interactive", lambda: True)
    eights("submit --wait 0", "./Zoë's bot.py")
    eights(f"submit --wait 0 --name {me}-2")
    eights("submit --wait 0 --yes")
    eights("submit --wait 0 --json", "Zoë's bot.py")
    assert asked == []
    assert "Nothing was sent" in eights("submit --wait 0", code=1).err


def test_submit_takes_the_language_of_a_file_that_does_not_show_it(eights, log_in):
    log_in()
    Path("bot.txt").write_text("globalThis.play = (view) => view.legal_moves[0]")
    assert eights("submit bot.txt --language javascript --json").json["language"] == "javascript"
    assert "not for a URL" in eights("submit http://127.0.0.1:9/ --language wasm", code=2).err
