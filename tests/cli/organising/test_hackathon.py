"""docs/hackathon.md works as it is written."""

import re
import shlex
from pathlib import Path

GUIDE = (Path(__file__).parents[3] / "docs/hackathon.md").read_text()
BEFORE, TEAM, ENDING, REVEALING = (
    block.splitlines() for block in re.findall(r"```sh\n(.*?)```", GUIDE, re.S)
)
DURING = re.findall(r"\| `(eights .*)` \|", GUIDE)


def test_an_evening_runs_from_the_invite_to_the_final(eights, log_in, server, write_bot):
    names = {"http://127.0.0.1:8808": server.url}

    def typed(line, code=0):
        return eights("", *(names.get(word, word) for word in shlex.split(line)[1:]), code=code).out

    log_in(server.admin)
    names["CODE"] = re.search(r"signup \S+ (\S+)", typed(BEFORE[0]))[1]
    for name, line in zip(("LADDER", "FINAL"), BEFORE[1:], strict=True):
        page = re.search(r"For the room: (\S+/(\w+)/projector)", typed(line))
        names[name] = page[2]
        assert server.anonymous.get(page[1]).status_code == 200

    for team in ("Reds", "Blues", "Greens"):
        Path("bot.py").unlink(missing_ok=True)
        said = [typed(line.replace("Team Nine", team)) for line in TEAM]
        assert f"{team}@1 is ready" in said[-1]
    team = server.player()

    log_in(server.admin)
    names["BOT"] = "Greens"
    for line in (*DURING[1:], *ENDING):
        typed(line)
    assert "Disqualified: Greens@1" in typed(DURING[0])
    eights("standings --watch", names["FINAL"])

    log_in(team)
    first, second = re.search(r"\(1\) (\S+) v \(2\) (\S+)", eights("bracket", names["FINAL"]).out).groups()
    assert {first, second} == {"Reds@1", "Blues@1"}
    assert eights("bracket --json", names["FINAL"]).json["stages"][-1]["pairings"][0]["winner"] is None
    typed(REVEALING[0], code=1)
    log_in(server.admin)
    assert f"Winner: {first} (level, so by seeding)" in typed(REVEALING[0])
    assert "Everything is revealed" in typed(REVEALING[1])
    assert "Verified" in eights("verify", names["LADDER"]).out
