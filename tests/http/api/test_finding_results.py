"""An author finds their tournaments, their losses and their log."""

import pytest

from tests.support.work import RANDOM_BOT, admitted, finished, schedule

OUTCOMES = ("won", "drawn", "lost", "forfeited")
CLUMSY = RANDOM_BOT.replace(
    "    return",
    "    print('hm')\n    assert view.rules.hand_size != 4 or random.random() > 0.05\n    return",
)


def items(client, path, **query):
    """Through pages that are small enough for a filter to have to keep its place."""
    page = client.get(path, params={"limit": 7, **query})
    assert page.status_code == 200, page.text
    found, following = page.json()["items"], page.json()["next"]
    while following:
        page = client.get(following).json()
        found, following = found + page["items"], page["next"]
    return found


def ids(client, path, **query):
    return [item["id"] for item in items(client, path, **query)]


def outcomes_in(game, bot):
    seat = [seated["bot"] for seated in game["seats"]].index(bot)
    placing = (
        "lost" if seat not in game["winner_seats"] else "won" if len(game["winner_seats"]) == 1 else "drawn"
    )
    return {placing, *("forfeited" for fault in game["faults"] if fault["seat"] == seat)}


def test_matches_and_games_are_narrowed_to_a_bots_outcomes(server):
    author = server.player()
    bot = admitted(author, f"{author.name}-clumsy", source=CLUMSY)
    # With a point a card and one round, first place is often shared.
    rules = {"hand_size": 4, "target_score": 1, "max_plays": 6}
    cup = schedule(author, [bot, "greedy", "random"], games_per_match=60, rules=rules, seed="1")
    finished(author, cup)
    matches, seen = f"/v1/tournaments/{cup}/matches", set()
    for name in (bot, "greedy"):
        expected = {outcome: [] for outcome in OUTCOMES}
        for match in ids(author, matches, bot=name):
            path = f"/v1/matches/{match}/games"
            games = {game["id"]: outcomes_in(game, name) for game in items(author, path, limit=100)}
            assert ids(author, path, bot=name, limit=100) == list(games)
            found = {outcome: ids(author, path, bot=f"{name}@1", outcome=outcome) for outcome in OUTCOMES}
            assert found == {outcome: [id for id in games if outcome in games[id]] for outcome in OUTCOMES}
            seen |= {outcome for outcome in OUTCOMES if found[outcome]}
            rival = next(
                each["bot"]
                for each in author.get(f"/v1/matches/{match}").json()["entrants"]
                if each["bot"] != name
            )
            lead = len(found["won"]) - len(ids(author, path, bot=rival, outcome="won", limit=100))
            expected["won" if lead > 0 else "lost" if lead < 0 else "drawn"].append(match)
            expected["forfeited"] += [match] * bool(found["forfeited"])
        assert {outcome: ids(author, matches, bot=name, outcome=outcome) for outcome in OUTCOMES} == expected
    assert seen >= {"won", "lost", "forfeited"}
    assert ids(author, path, bot="nobody") == []

    (fault, *_) = items(author, f"/v1/bots/{bot}/faults", limit=100)
    assert cup in [entry["tournament"] for entry in author.get(fault["log"]).json()["items"]]


def test_twins_draw_their_match_and_must_be_told_apart(server):
    author = server.player()
    source = "def play(view): return view.legal_moves[0]"
    for _ in range(2):
        bot = admitted(author, f"{author.name}-twin", source=source)
    cup = schedule(author, [f"{bot}@1", f"{bot}@2"], games_per_match=4)
    finished(author, cup)
    (match,) = ids(author, f"/v1/tournaments/{cup}/matches", bot=f"{bot}@2", outcome="drawn")
    refused = author.get(f"/v1/matches/{match}/games", params={"bot": bot, "outcome": "lost"})
    assert "Name one" in refused.json()["errors"]["bot"]
    assert [row["version"] for row in items(author, f"/v1/bots/{bot}/results")] == [1, 2]


@pytest.mark.parametrize("path", ["/v1/tournaments/cup/matches", "/v1/matches/1/games"])
def test_an_outcome_needs_a_bot(server, path):
    assert list(server.anonymous.get(path, params={"outcome": "lost"}).json()["errors"]) == ["outcome"]


def test_a_bots_tournaments_and_results_are_listed_only_for_who_may_see_them(server):
    author, rival = server.player(), server.player()
    mine, theirs = (admitted(user, f"{user.name}-é", source=RANDOM_BOT) for user in (author, rival))
    practice = schedule(author, [mine, "greedy"], games_per_match=4)
    marked = schedule(server.admin, [mine, theirs], games_per_match=4, visibility="private")
    row = next(row for row in finished(author, practice) if row["bot"] == mine)
    finished(author, marked)

    assert ids(rival, "/v1/tournaments", owner=author.name.upper()) == [practice]
    assert ids(author, "/v1/tournaments", bot=f"{mine}@1") == [marked, practice]
    assert ids(author, "/v1/tournaments", bot=f"{mine}@2") == []
    assert ids(rival, "/v1/tournaments", bot=theirs) == [marked]
    assert ids(rival, "/v1/tournaments", bot=mine) == [practice]
    assert author.get("/v1/tournaments?bot=a@b").status_code == 422

    private, public = items(author, f"/v1/bots/{mine}/results")
    assert (private["tournament"], private["ranked"], private["games"]) == (marked, None, 4)
    assert items(rival, f"/v1/bots/{mine}/results") == [public]
    assert all(public[name] == row[name] for name in ("rank", "win_rate", "win_rate_interval", "rating"))


def test_a_rejection_points_to_its_log_for_its_owner_alone(server):
    author = server.player()
    body = {"name": f"{author.name}-é", "source": "def play(view): print('so far so good')"}
    bot = author.post("/v1/bots?wait=60", json=body).json()
    assert "so far so good" in author.get(bot["log"]).json()["items"][0]["text"]
    assert server.anonymous.get(f"/v1/bots/{bot['name']}").json()["log"] is None
