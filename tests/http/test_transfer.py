import pytest

from tests.support.work import finished, schedule


@pytest.fixture(scope="module")
def cup(server):
    tournament = schedule(server.admin, ["greedy", "random", "counter"], games_per_match=40)
    finished(server.admin, tournament)
    return f"/v1/tournaments/{tournament}"


@pytest.mark.parametrize(
    "part",
    ["", "/standings", "/standings?format=csv", "/crosstable", "/matches", "/games.jsonl", "/rounds.csv"],
)
def test_a_result_that_has_not_changed_is_not_sent_again(server, cup, part):
    tag = server.anonymous.get(cup + part).headers["ETag"]
    again = server.anonymous.get(cup + part, headers={"If-None-Match": f'"other", {tag}'})
    assert (again.status_code, again.content, again.headers["ETag"]) == (304, b"", tag)


def test_a_replay_and_the_sources_are_not_sent_again(server, cup):
    match = server.admin.get(f"{cup}/matches").json()["items"][0]["id"]
    paths = [f"/v1/games/{match}-0/replay", f"/v1/games/{match}-1/replay", f"{cup}/sources.zip"]
    tags = {server.admin.get(path).headers["ETag"]: path for path in paths}
    again = [server.admin.get(path, headers={"If-None-Match": tag}) for tag, path in tags.items()]
    assert [answer.status_code for answer in again] == [304] * 3


@pytest.mark.parametrize("part", ["standings", "games.jsonl"])
def test_a_ruling_changes_the_tag_and_a_tag_opens_no_door(server, part):
    tournament = schedule(
        server.admin, ["greedy", "random", "counter"], games_per_match=2, visibility="private"
    )
    finished(server.admin, tournament)
    path = f"/v1/tournaments/{tournament}"
    held = {"If-None-Match": server.admin.get(f"{path}/{part}").headers["ETag"]}
    assert server.anonymous.get(f"{path}/{part}", headers=held).status_code == 404
    assert server.admin.post(f"{path}/disqualifications", json={"bot": "random", "reason": "Late"}).ok
    assert server.admin.get(f"{path}/{part}", headers=held).status_code == 200


@pytest.mark.parametrize("path", ["{}/games.jsonl", "{}/rounds.csv", "/openapi.json"])
def test_a_large_answer_is_gzipped_for_those_who_ask_and_is_the_same(server, cup, path):
    def get(encodings):
        return server.anonymous.get(path.format(cup), headers={"Accept-Encoding": encodings})

    plain, packed = get("identity, gzip;q=0"), get("br, gzip")
    assert [answer.headers.get("Content-Encoding") for answer in (plain, packed)] == [None, "gzip"]
    assert packed.content == plain.content and "Accept-Encoding" in plain.headers["Vary"]


def test_small_answers_and_pages_are_not_gzipped(server):
    for path in "/v1/me", "/":
        assert "Content-Encoding" not in server.admin.get(path, headers={"Accept-Encoding": "gzip"}).headers
