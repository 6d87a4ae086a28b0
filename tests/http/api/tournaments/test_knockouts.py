import copy

import pytest

from eights.arena.match import HouseBot, play_deals
from eights.verification import VerificationError, verify
from eights_service.operations.jobs.committing import Played, commit_piece
from tests.support.apps import problem
from tests.support.jobs import NEVER_CALLED, Desk
from tests.support.ladders import QUICK, play_pieces
from tests.support.results import published
from tests.support.tournaments import HOUSE, Cup, crowd, later, ok, propose, ready


class Knockout(Cup):
    def __init__(self, app, entrants, **fields):
        super().__init__(app.admin, **{"format": "knockout", "entrants": entrants, **QUICK, **fields})
        play_pieces(app)

    def pairings(self, query="", by=None):
        return [each for stage in self.read(f"/bracket{query}", by)["stages"] for each in stage["pairings"]]

    def ranks(self, by=None):
        return [(row["rank"], row["bot"]) for row in self.read("/standings", by)["items"]]


def bots(pairing):
    return [each["bot"] for each in pairing["entrants"]]


def test_it_is_played_in_stages_and_its_bracket_agrees_with_its_matches_and_standings(app):
    entrants = [*crowd(app, 5), ready(app, app.admin, url=NEVER_CALLED)][::-1]
    cup = Knockout(app, entrants, third_place=True, seed="bracket")

    stages = cup.read("/bracket?wait=5")["stages"]
    assert [stage["name"] for stage in stages] == ["Quarter-finals", "Semi-finals", "Third place", "Final"]
    bye, played = stages[0]["pairings"][:2]
    assert bye == {
        **dict.fromkeys(["number", "match", "wins", "points", "within_luck"]),
        "entrants": [{"bot": entrants[0], "version": 1, "seeding": 1}],
        "winner": {"bot": entrants[0], "version": 1},
        "decided_by": "bye",
    }
    assert bots(played) == entrants[3:5]
    games = ok(app.admin.get(f"/v1/matches/{played['match']}/games"))["items"]
    winners = [game["seats"][seat]["bot"] for game in games for seat in game["winner_seats"]]
    assert played["wins"] == [winners.count(bot) for bot in bots(played)]
    third, final = (stage["pairings"][0]["winner"]["bot"] for stage in stages[2:])
    assert [rank for rank, _ in cup.ranks()] == [1, 2, 3, 4, 5, 5]
    assert (cup.ranks()[0][1], cup.ranks()[2][1]) == (final, third)
    assert (cup.read()["status"], len(cup.matches())) == ("finished", 6)
    assert verify(**published(app.admin, cup.id)).matches == 6


def test_identical_bots_play_their_extra_deals_and_the_better_seeded_goes_through(app):
    entrants, desk = crowd(app, 2)[::-1], Desk(app.ctx)
    cup = Cup(app.admin, format="knockout", entrants=entrants, **QUICK)
    while piece := desk.claim():
        terms = piece.tournament
        games = play_deals(
            [HouseBot("greedy")] * 2, piece.dealing, piece.job.deals, terms.game_rules, terms.clock
        )
        commit_piece(app.ctx, piece, Played({piece.match.id: games}, paces={}, logs={}))

    [final] = cup.read("/bracket")["stages"][0]["pairings"]
    assert (final["winner"]["bot"], final["decided_by"], final["wins"]) == (entrants[0], "seeding", [17, 17])
    assert cup.read()["progress"]["games_done"] == 4 + 30
    data = published(app.admin, cup.id)
    assert verify(**data).games == 34
    with pytest.raises(VerificationError, match="it is missing"):
        verify(**{**data, "games": data["games"][:4]})


def test_an_open_one_draws_its_seeding_which_the_verifier_checks(app):
    cup = Knockout(app, crowd(app, 8), open=True)
    assert cup.read("/bracket")["stages"] == []
    ok(cup.post("/start"))
    play_pieces(app)

    data = published(app.admin, cup.id)
    assert verify(**data).matches == 7
    rigged = copy.deepcopy(data)
    first, second = rigged["tournament"]["entrants"][:2]
    first["seeding"], second["seeding"] = second["seeding"], first["seeding"]
    with pytest.raises(VerificationError, match="the seeding"):
        verify(**rigged)


def test_before_its_start_the_bracket_shows_who_would_meet(app):
    cup = Knockout(app, ["counter", *HOUSE], starts_at=later(days=1))
    assert [bots(each) for each in cup.pairings()] == [["counter"], HOUSE, ["counter"]]
    problem(cup.post("/reveal"), 409)


def test_disqualifying_the_winner_plays_its_path_again_and_reinstating_it_restores_everything(app):
    cup = Knockout(app, crowd(app, 8))
    before, (_, winner) = cup.pairings(), cup.ranks()[0]

    ruled = ok(cup.post("/disqualifications", bot=winner, reason="Copied."), 201)
    assert (ruled["status"], ruled["seed"] is not None) == ("running", True)
    play_pieces(app)

    after = cup.pairings()
    assert [each["decided_by"] for each in after if winner in bots(each)] == ["disqualification"]
    assert [each for each in before if winner not in bots(each)] == [each for each in after if each in before]
    assert [rank for rank, _ in cup.ranks()] == [1, 2, 3, 3, 5, 5, 5]
    assert verify(**published(app.admin, cup.id)).matches == 7 + 2

    ok(cup.reinstate(winner), 204)
    assert (cup.read()["status"], cup.pairings()) == ("finished", before)


def test_a_redeal_plays_an_entrants_first_pairing_again_and_all_that_follows_from_it(app):
    cup = Knockout(app, crowd(app, 4))
    _, winner = cup.ranks()[0]

    ok(cup.post("/redeals", bot=winner, reason="Again."), 201)
    assert cup.pairings()[-1]["match"] is None
    play_pieces(app)

    counting = [match for match in cup.matches() if match["counts"]]
    assert [match["redeal"] for match in counting] == [int(winner in bots(match)) for match in counting]
    assert len(counting) == 3
    assert verify(**published(app.admin, cup.id)).matches == 5


def test_hidden_results_show_nowhere_until_the_host_reveals_them_one_by_one(app):
    player = app.player()
    entrants = [ready(app, player), *crowd(app, 3)]
    cup = Knockout(app, entrants, hide_results=True)
    truth = cup.pairings()

    def gives_nothing_else_away():
        assert cup.read(by=player)["seed"] is None
        assert cup.read("/standings", player)["first_place"] is None
        for part in "matches", "crosstable", "games.jsonl", "rounds.csv":
            problem(player.get(f"{cup.path}/{part}"), 403)
        for path in f"matches/{truth[-1]['match']}", f"games/{truth[-1]['match']}-0/replay":
            problem(player.get(f"/v1/{path}"), 404)

    gives_nothing_else_away()
    assert [(bots(each), each["winner"], each["wins"]) for each in cup.pairings(by=player)] == [
        (bots(truth[0]), None, None),
        (bots(truth[1]), None, None),
        ([], None, None),
    ]
    assert {(row["rank"], row["games"]) for row in cup.read("/standings", player)["items"]} == {(1, 0)}
    problem(cup.post("/reveal", player), 403)

    shown = ok(cup.post("/reveal"))
    assert (shown["revealed"], shown["to_reveal"]) == (1, 2)
    first, second, final = cup.pairings(by=player)
    assert (first, second["winner"]) == (truth[0] | {"match": None}, None)
    assert bots(final) == [truth[0]["winner"]["bot"]]
    assert [rank for rank, _ in cup.ranks(player)] == [1, 1, 1, 4]
    assert cup.pairings("?as_revealed=true")[1]["match"] == truth[1]["match"]
    gives_nothing_else_away()

    assert ok(cup.post("/reveal", count=0))["revealed"] == 0
    assert "count" in problem(cup.post("/reveal", count=4), 422)["errors"]
    assert ok(cup.post("/reveal", all=True))["to_reveal"] == 0
    assert (cup.pairings(by=player), cup.ranks(player)) == (truth, cup.ranks())
    assert verify(**published(player, cup.id)).matches == 3


def test_a_pairing_is_not_revealed_before_it_is_played(app):
    cup = Cup(app.admin, format="knockout", entrants=HOUSE, **QUICK)
    assert "still being played" in problem(cup.post("/reveal"), 409)["detail"]


def test_a_private_one_has_no_bracket_for_a_player_and_another_format_none_at_all(app):
    player = app.player()
    cup = Knockout(app, [ready(app, player), *HOUSE], visibility="private")
    problem(player.get(f"{cup.path}/bracket"), 403)
    assert len(cup.ranks(player)) == 1
    problem(app.admin.get(f"{Cup(app.admin, entrants=HOUSE, **QUICK).path}/bracket"), 409)


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"format": "knockout", "table_size": 3, "entrants": ["counter", *HOUSE]}, "table_size"),
        ({"format": "knockout", "entrants": ["greedy"]}, "entrants"),
        ({"third_place": True, "entrants": HOUSE}, "third_place"),
    ],
)
def test_settings_that_do_not_fit_are_named(app, fields, field):
    assert list(problem(propose(app.admin, **fields), 422)["errors"]) == [field]


def test_a_dry_run_counts_its_pairings(app):
    query = "?dry_run=true&expected_entrants=9"
    forecast = ok(propose(app.admin, query, format="knockout", third_place=True, open=True))
    assert (forecast["matches"], forecast["games"]) == (9, 900)
