"""Who may use each route. A request is filled in from a World."""

from dataclasses import dataclass

# What anonymous, another player, the owner and an admin are answered.
ANYONE = (200, 200, 200, 200)
ADMINS_SEE = (404, 404, 404, 200)
ORGANISERS_SEE = (404, 404, 200, 200)
UNREVEALED = (403, 403, 200, 200)
PRIVATE_WHOLE = (404, 404, 403, 200)


def players(status=200):
    return 401, status, status, status


def owner(status=200):
    return 401, 403, status, status


def admin(status=200):
    return 401, 403, 403, status


def its_player(status=200):
    return 404, 404, status, 404


# In a group: anonymous, a player outside it, a student, one of its staff and an admin.
def members(status=200):
    return 401, 404, status, status, status


def staff(status=200):
    return 401, 404, 403, status, status


def their_staff(status=200):
    """For what is not the group's own, such as a student's account."""
    return 401, 403, 403, status, status


@dataclass
class Row:
    request: str
    statuses: tuple
    body: object = None
    needs_no_token: bool = False
    """Even with EIGHTS_PUBLIC_READ=false."""

    @property
    def in_group(self):
        return len(self.statuses) == 5


NAMED = {"name": "{new_name}"}
STUDENT = {"student": "{school.new_student}"}
FAR_AHEAD = "2999-01-01T00:00:00Z"
RULING = {"bot": "greedy", "reason": "For the test."}

TABLE = [
    Row("GET /health", ANYONE, needs_no_token=True),
    Row("GET /metrics", ANYONE),
    Row("GET /openapi.json", ANYONE, needs_no_token=True),
    Row("GET /docs", ANYONE, needs_no_token=True),
    Row("GET /docs/start.js", ANYONE, needs_no_token=True),
    Row("GET /docs/assets/swagger-ui.css", ANYONE, needs_no_token=True),
    Row("GET /v1/rulesets", ANYONE),
    Row("GET /v1/rulesets/classic", ANYONE),
    # Users
    Row("GET /v1/me", players()),
    Row("POST /v1/me/token", players()),
    Row("GET /v1/users", admin()),
    Row("POST /v1/users", admin(201), NAMED),
    Row("POST /v1/users/roster", admin(), "name\n{new_name}"),
    Row("GET /v1/users/{owner.name}", admin()),
    Row("PATCH /v1/users/{owner.name}", admin(), {"disabled": False}),
    Row("POST /v1/users/{new_user}/token", admin()),
    Row("GET /v1/invites", admin()),
    Row("POST /v1/invites", admin(201)),
    Row("GET /v1/invites/{invite[id]}", admin()),
    Row("DELETE /v1/invites/{new_invite}", admin(204)),
    Row("POST /v1/signup", (201,) * 4, NAMED | {"code": "{invite[code]}"}, needs_no_token=True),
    Row("PATCH /v1/me", players(), {"display_name": "{new_name}"}),
    Row("DELETE /v1/users/{new_user}", admin(204)),
    Row("POST /v1/links?format=json", admin(), {"users": ["{new_user}"]}),
    Row("POST /v1/links/use", ANYONE, {"code": "{new_link}"}, needs_no_token=True),
    Row("POST /v1/links/request", (409,) * 4, {"email": "nobody@example.com"}, needs_no_token=True),
    # Bots
    Row("GET /v1/bots?limit=1000", ANYONE),
    Row("POST /v1/bots", players(201), NAMED | {"source": "pass"}),
    Row("POST /v1/bots", (401, 409, 201, 409), {"name": "{rejected}", "source": "{mark}"}),
    Row("GET /v1/bots/{bot}", ANYONE),
    Row("GET /v1/bots/{rejected}@1", ANYONE),
    Row("GET /v1/bots/{endpoint}", ANYONE),
    Row("PATCH /v1/bots/{endpoint}", owner(), {"batch_size": 2}),
    Row("DELETE /v1/bots/{new_bot}", owner(204)),
    Row("POST /v1/bots/{endpoint}/recheck", owner()),
    Row("POST /v1/bots/{new_dialler}/poll", (401, 403, 204, 403), {}),
    Row("POST /v1/bots/{bot}/poll", (401, 403, 409, 403), {}),
    Row("GET /v1/bots/{rejected}/versions", ANYONE),
    Row("GET /v1/bots/{endpoint}/versions", ANYONE),
    Row("GET /v1/bots/{bot}/versions/1/source", owner()),
    Row("GET /v1/bots/{bot}/results", ANYONE),
    Row("GET /v1/bots/{bot}/logs", owner()),
    Row("GET /v1/bots/{bot}/faults", owner()),
    Row("GET /v1/bots/{bot}/faults/{fault}", owner()),
    Row("GET /v1/bots/greedy/faults/{fault}", (401, 403, 403, 404)),
    # Tournaments
    Row("GET /v1/tournaments", ANYONE),
    Row(
        "POST /v1/tournaments", players(201), NAMED | {"entrants": ["greedy", "random"], "games_per_match": 2}
    ),
    Row("POST /v1/forecasts", (401, 422, 200, 200), NAMED | {"entrants": ["{bot}", "random"]}),
    Row("POST /v1/tournaments", admin(201), NAMED | {"open": True}),
    Row("GET /v1/tournaments/{finished}", ANYONE),
    Row("GET /v1/tournaments/{scheduled}", ANYONE),
    Row("PATCH /v1/tournaments/{new_scheduled}", owner(), NAMED),
    Row("DELETE /v1/tournaments/{new_open}", admin(204)),
    Row("DELETE /v1/tournaments/{new_finished}", owner(204)),
    Row("POST /v1/tournaments/{new_scheduled}/start", owner()),
    Row("POST /v1/tournaments/{new_scheduled}/cancel", owner()),
    Row("POST /v1/tournaments/{finished}/retry", admin(409)),
    Row("POST /v1/tournaments/{new_open}/entrants", (401, 422, 201, 201), {"bot": "{bot}"}),
    Row("POST /v1/tournaments/{scheduled}/entrants", admin(201), {"bot": "{bot}"}),
    Row("DELETE /v1/tournaments/{new_joined}/entrants/{bot}", owner(204)),
    Row("POST /v1/tournaments/{new_finished}/disqualifications", admin(201), RULING),
    Row("DELETE /v1/tournaments/{new_disqualified}/disqualifications/greedy", admin(204)),
    Row("POST /v1/tournaments/{new_finished}/redeals", admin(201), RULING),
    Row("GET /v1/tournaments/{finished}/gradebook.csv", admin()),
    Row("GET /v1/tournaments/{finished}/sources.zip", admin()),
    Row("POST /v1/tournaments/{new_scheduled}/webhooks", owner(201), {"url": "{url}"}),
    Row("GET /v1/tournaments/{knockout}/webhooks", owner()),
    Row("GET /v1/tournaments/{knockout}/webhooks/{new_webhook}", owner()),
    Row("DELETE /v1/tournaments/{knockout}/webhooks/{new_webhook}", owner(204)),
    Row("GET /v1/workers", admin()),
    Row("GET /v1/attempts", admin()),
    # Results
    Row("GET /v1/tournaments/{finished}/standings", ANYONE),
    Row("GET /v1/tournaments/{finished}/standings.csv", ANYONE),
    Row("GET /v1/tournaments/{finished}/thinking", ANYONE),
    Row("GET /v1/tournaments/{finished}/crosstable", ANYONE),
    Row("GET /v1/tournaments/{finished}/matches", ANYONE),
    Row("GET /v1/tournaments/{finished}/rounds.csv", ANYONE),
    Row("GET /v1/tournaments/{finished}/games.jsonl", ANYONE),
    Row("GET /v1/matches/{match}", ANYONE),
    Row("GET /v1/matches/{match}/games", ANYONE),
    Row("GET /v1/games/{game}", ANYONE),
    Row("GET /v1/games/{game}/replay", ANYONE),
    # Ladders and knockouts
    Row("GET /v1/tournaments/{ladder}/history", ANYONE),
    Row("POST /v1/tournaments/{new_ladder}/end", owner()),
    Row("GET /v1/tournaments/{knockout}/bracket", ANYONE),
    Row("POST /v1/tournaments/{knockout}/reveal", owner(), {"all": True}),
    # The owner's knockout, whose results are not revealed
    Row("GET /v1/tournaments/{hidden}/bracket", ANYONE),
    Row("GET /v1/tournaments/{hidden}/standings", ANYONE),
    Row("GET /v1/tournaments/{hidden}/crosstable", UNREVEALED),
    Row("GET /v1/tournaments/{hidden}/matches", UNREVEALED),
    Row("GET /v1/tournaments/{hidden}/rounds.csv", UNREVEALED),
    Row("GET /v1/tournaments/{hidden}/games.jsonl", UNREVEALED),
    Row("GET /v1/matches/{hidden_match}", ORGANISERS_SEE),
    Row("GET /v1/matches/{hidden_match}/games", ORGANISERS_SEE),
    Row("GET /v1/games/{hidden_game}/replay", ORGANISERS_SEE),
    # A private tournament, in which the owner has a bot
    Row("GET /v1/tournaments/{private}", (404, 404, 200, 200)),
    Row("GET /v1/tournaments/{private}/standings", (404, 404, 200, 200)),
    Row("GET /v1/tournaments/{private}/standings.csv", (404, 404, 200, 200)),
    Row("GET /v1/tournaments/{private}/thinking", (404, 404, 200, 200)),
    Row("GET /v1/tournaments/{private}/crosstable", PRIVATE_WHOLE),
    Row("GET /v1/tournaments/{private}/history", (404, 404, 409, 409)),
    Row("GET /v1/tournaments/{private}/bracket", (404, 404, 403, 409)),
    Row("GET /v1/tournaments/{private}/matches", PRIVATE_WHOLE),
    Row("GET /v1/tournaments/{private}/rounds.csv", PRIVATE_WHOLE),
    Row("GET /v1/tournaments/{private}/games.jsonl", PRIVATE_WHOLE),
    Row("GET /v1/matches/{private_match}", ADMINS_SEE),
    Row("GET /v1/matches/{private_match}/games", ADMINS_SEE),
    Row("GET /v1/games/{private_game}", ADMINS_SEE),
    Row("GET /v1/games/{private_game}/replay", ADMINS_SEE),
    # Practice
    Row("POST /v1/practice", (201,) * 4, {"opponents": ["greedy"]}),
    Row("GET /v1/practice", players()),
    Row("GET /v1/opponents", ANYONE),
    Row("GET /v1/practice/{practice}", its_player()),
    Row("POST /v1/practice/{practice}/hint", its_player(), {"bot": "greedy"}),
    Row("POST /v1/practice/{practice}/moves", its_player(), {"move": "{legal_move}"}),
    Row("GET /v1/practice/{practice}/replay", its_player()),
    Row("DELETE /v1/practice/{new_practice}", its_player(204)),
    Row("PUT /v1/bots/{new_bot}/practice", owner(204)),
    Row("DELETE /v1/bots/{bot}/practice", owner(204)),
    # Groups
    Row("GET /v1/groups", players()),
    Row("POST /v1/groups", (401, 403, 403, 403, 201), NAMED),
    Row("POST /v1/me/groups", (401, 403, 403, 403), {"code": "wrong"}),
    Row("GET /v1/groups/{school.id}", members()),
    Row("PATCH /v1/groups/{school.id}", staff(), NAMED),
    Row("GET /v1/groups/{school.id}/members", staff()),
    Row("POST /v1/groups/{school.id}/members", staff(201), NAMED),
    Row("GET /v1/groups/{school.id}/members/{school.student.name}", staff()),
    Row("PATCH /v1/groups/{school.id}/members/{school.new_student}", staff(), {"team": None}),
    Row("DELETE /v1/groups/{school.id}/members/{school.new_student}", staff(204)),
    Row("POST /v1/groups/{school.id}/roster", staff(), "name\n{new_name}"),
    Row("POST /v1/groups/{school.id}/links?format=json", staff(), {"members": ["{school.new_student}"]}),
    Row("GET /v1/groups/{school.id}/teams", members()),
    Row("POST /v1/groups/{school.id}/teams", staff(201), NAMED | {"members": ["{school.new_student}"]}),
    Row("GET /v1/groups/{school.id}/teams/{school.team}", members()),
    Row("PATCH /v1/groups/{school.id}/teams/{school.team}", staff(), NAMED),
    Row("DELETE /v1/groups/{school.id}/teams/{school.new_team}", staff(204)),
    Row("POST /v1/groups/{school.id}/my-team", members(403), {"code": "wrong"}),
    Row("DELETE /v1/groups/{school.id}/my-team", members(403)),
    Row("POST /v1/invites", (401, 422, 403, 201, 201), {"group": "{school.id}"}),
    Row("POST /v1/users/{school.new_student}/token", their_staff()),
    Row("DELETE /v1/users/{school.new_student}", their_staff(204)),
    Row("PATCH /v1/users/{owner.name}", (401, 403, 403, 403, 200), {"disabled": False}),
    # A group's tournament
    Row("GET /v1/tournaments/{school.cup}", (404, 404, 200, 200, 200)),
    Row("GET /v1/tournaments/{school.cup}/gradebook.csv", staff()),
    Row(
        "POST /v1/tournaments/{school.cup}/gradebook?column=Lab",
        staff(409),
        "Name,Lab\n{school.student.name},",
    ),
    Row("GET /v1/tournaments/{school.cup}/extensions", members()),
    Row("POST /v1/tournaments/{school.cup}/extensions", staff(), STUDENT | {"deadline": FAR_AHEAD}),
    Row("DELETE /v1/tournaments/{school.cup}/extensions/{school.new_extended}", staff(204)),
    Row("GET /v1/tournaments/{school.cup}/releases", members()),
    Row("POST /v1/tournaments/{school.cup}/releases", staff(), STUDENT),
    Row("DELETE /v1/tournaments/{school.cup}/releases/{school.new_released}", staff(204)),
]
