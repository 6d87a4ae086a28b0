from tests.support.endpoints import StubEndpoint
from tests.support.work import RANDOM_BOT, admitted, finished, schedule


def kinds(client, tournament_id):
    finished(client, tournament_id)
    entrants = client.get(f"/v1/tournaments/{tournament_id}").json()["entrants"]
    return [(each["version"], each["kind"]) for each in entrants if each["owner"]]


def test_each_version_of_a_name_plays_as_its_own_kind(server):
    owner = server.player()
    with StubEndpoint() as endpoint:
        name = admitted(owner, "was-an-endpoint", url=endpoint.url)
        admitted(owner, name, source=RANDOM_BOT)
        assert owner.get(f"/v1/bots/{name}").json()["kind"] == "uploaded"
        assert owner.get(f"/v1/bots/{name}@1").json()["kind"] == "http"

        endpoint.received.clear()
        assert kinds(owner, schedule(owner, [name, "greedy"], games_per_match=2)) == [(2, "uploaded")]
        assert not endpoint.received

        both = schedule(owner, [f"{name}@1", f"{name}@2"], games_per_match=2)
        assert kinds(owner, both) == [(1, "http"), (2, "uploaded")]
        assert [row["fault_count"] for row in finished(owner, both)] == [0, 0]
        assert endpoint.received


def test_an_endpoint_cannot_get_past_allowed_kinds_as_a_later_version(server):
    owner = server.player()
    name = admitted(owner, "was-an-upload", source=RANDOM_BOT)
    terms = {"allowed_kinds": ["uploaded"], "games_per_match": 2, "starts_at": "2999-01-01T00:00:00Z"}
    cup = schedule(owner, [name, "greedy"], **terms)
    with StubEndpoint() as endpoint:
        admitted(owner, name, url=endpoint.url)
    assert owner.post(f"/v1/tournaments/{cup}/start").status_code == 200
    assert kinds(owner, cup) == [(1, "uploaded")]
