"""The client against a real server."""

import inspect
import math
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

import eights.client
from eights import Rules
from eights.client import ApiError, Client, ClientError, TournamentOptions, _transport
from eights_service.http.schemas.tournaments import TournamentChangeSchema
from tests.support.records import attributes_not_sent
from tests.support.work import RANDOM_BOT


@pytest.fixture
def client(server):
    with Client(server.url, server.player().token) as signed_in:
        yield signed_in


def test_a_tournament_is_scheduled_and_read_as_typed_records(client, monkeypatch):
    monkeypatch.setattr(_transport, "_PAGE_SIZE", 4)
    bot = client.submit_source(f"{client.me().name}-é", RANDOM_BOT, note="first")
    assert (bot.status, bot.version, bot.note) == ("ready", 1, "first")
    assert bot.submitted_at.tzinfo
    cup = client.schedule("Cup", [bot.name, "greedy"], games_per_match=10, rules=Rules().to_json())
    standings = client.standings(cup.id, wait=math.inf)
    assert standings.final
    assert {str(row) for row in standings.items} == {f"{bot.name}@1", "greedy@1"}

    (match,) = client.matches(cup.id, bot=bot.name)
    games, replays = list(client.games(match.id)), list(client.replays(cup.id))
    assert len(games) == 10
    assert [game.totals for game in games] == [replay.totals for replay in replays]
    assert client.replay(games[3].id) == replays[3]
    leader, _ = client.crosstable(cup.id)
    assert leader.opponents[0].wins == standings.items[0].wins
    for record in (client.tournament(cup.id), standings, match, games[0], replays[0], leader):
        assert attributes_not_sent(record) == set()
    assert attributes_not_sent(bot) == {"url", "secret"}


def test_when_the_wait_is_up_the_result_is_the_present_state(client):
    starts_at = datetime.now(UTC).replace(microsecond=0) + timedelta(days=1)
    cup = client.schedule("Later", ["greedy", "random"], starts_at=starts_at)
    waited = client.tournament(cup.id, wait=0.1)
    assert (waited.status, waited.starts_at) == ("scheduled", starts_at)
    assert client.cancel(cup.id).status == "cancelled"


def test_a_refusal_has_its_status_and_its_fields(client):
    with pytest.raises(ApiError, match="table_size: ") as refusal:
        client.schedule("Crowd", ["greedy", "random"], table_size=9)
    assert (refusal.value.status, list(refusal.value.errors)) == (422, ["table_size"])
    with pytest.raises(ApiError, match="offset"):
        client.schedule("Sometime", ["greedy", "random"], starts_at=datetime(2099, 1, 1))


@pytest.mark.parametrize("name", ["greedy/versions", "greedy?x=1", "greedy#", "..", "", "\udcff"], ids=ascii)
def test_a_name_is_never_read_as_part_of_the_url(client, name):
    with pytest.raises(ApiError) as refusal:
        client.bot(name)
    assert refusal.value.status == 404


def test_a_folder_without_a_bot_is_refused_before_it_is_sent(client, tmp_path):
    with pytest.raises(ClientError, match=r"has no bot\.py"):
        client.submit_file("empty", tmp_path)


def test_any_route_can_be_called_and_tokens_stay_out_of_reprs(server):
    with Client(server.url, server.admin_token) as admin:
        made = admin.create_user("made-by-client")
        assert made.token not in repr(made)
        assert admin.request("PATCH", f"/v1/users/{made.name}", {"disabled": True})["disabled"] is True


def test_the_typed_options_are_the_servers():
    assert {*TournamentOptions.__annotations__, "name", "entrants"} == TournamentChangeSchema().fields.keys()


def test_every_public_name_has_a_docstring_and_every_method_is_in_the_guide():
    guide = (Path(__file__).parents[2] / "docs/client.md").read_text()
    assert [name for name in eights.client.__all__ if f"`{name}" not in guide] == []
    for name, member in inspect.getmembers(Client):
        if not name.startswith("_"):
            assert inspect.getdoc(member), name
            assert f"{name}(" in guide or f"`{name}`" in guide
