"""A server with one of everything on it, for the tests that go through every route."""

import itertools
import re
import secrets

from eights.arena.endpoints import new_secret
from tests.support.courses import Course

_numbers = itertools.count(1)

# It passes admission, and faults under the rules of these tournaments.
_SOURCE = """\
print("{mark}")
def play(view):
    if view.rules.target_score == 37:
        raise ValueError("{mark}")
    return view.legal_moves[0]
"""


def made(answer):
    assert answer.ok, answer.text
    return answer.json()


class World:
    """`owner` has bots and tournaments; `other` has nothing. Each `new_...` is made afresh, to be spent."""

    def __init__(self, server):
        self.server, self.admin = server, server.admin
        self.owner, self.other = server.player(), server.player()
        self.mark, self.secret, self.seed = secrets.token_hex(8), new_secret(), secrets.token_hex(8)
        self.url_path = secrets.token_hex(8)
        self.source = _SOURCE.format(mark=self.mark)

        self.bot = self.new_bot()
        self.rejected = self._submit(source=f"raise ValueError('{self.mark}')")
        for name, status in (self.bot, "ready"), (self.rejected, "rejected"):
            assert made(self.owner.get(f"/v1/bots/{name}?wait=60"))["status"] == status
        self.finished = self.new_finished()
        self.private = self._finish(self.admin, visibility="private", seed=self.seed)
        self.match, self.game = self._first_game(self.finished)
        self.private_match, self.private_game = self._first_game(self.private)
        self.ladder, self._spares = self._schedule(self.owner, ladder=True), []
        self.knockout = self._finish(self.owner, format="knockout")
        self.hidden = self._finish(self.owner, format="knockout", hide_results=True)
        self.hidden_match, self.hidden_game = self._first_game(self.hidden)
        self.fault = made(self.owner.get(f"/v1/bots/{self.bot}/faults"))["items"][0]["id"]
        self.scheduled = self._schedule(self.admin, starts_at="2999-01-01T00:00:00Z", seed=self.seed)
        self.invite = made(self.admin.post("/v1/invites"))
        self.practice = self.new_practice()
        self.endpoint = None
        self.school = School(server)

    def __getitem__(self, name):
        """For `"/v1/bots/{bot}".format_map(world)`."""
        value = getattr(self, name)
        return value() if callable(value) else value

    def register_endpoint(self, listener_url):
        """Give the owner an HTTP bot, at a listener of the test's own."""
        self.url = f"{listener_url}/{self.url_path}"
        self.endpoint = self._submit(url=self.url, secret=self.secret)
        made(self.owner.get(f"/v1/bots/{self.endpoint}?wait=60"))

    def new_name(self):
        return f"world-{next(_numbers)}"

    def new_user(self):
        return self.server.player().name

    def new_invite(self):
        return made(self.admin.post("/v1/invites"))["id"]

    def new_link(self):
        links = made(self.admin.post("/v1/links?format=json", json={"users": [self.new_user()]}))
        return re.search(r"[\w-]+$", links["items"][0]["link"])[0]

    def new_bot(self):
        return self._submit(source=self.source, note=self.mark)

    def new_dialler(self):
        """A bot that is to dial in, and has not yet."""
        return self._submit(connect=True)

    def new_scheduled(self):
        """The owner's, far ahead."""
        return self._replace_spare(starts_at="2999-01-01T00:00:00Z")

    def new_open(self):
        return self._schedule(self.admin, open=True, entrants=[])

    def new_joined(self):
        return self._schedule(self.admin, open=True)

    def new_finished(self):
        return self._finish(self.owner)

    def new_webhook(self):
        """On the owner's knockout, in place of any before it."""
        path = f"/v1/tournaments/{self.knockout}/webhooks"
        for earlier in made(self.owner.get(path))["items"]:
            self.owner.delete(f"{path}/{earlier['id']}")
        return made(self.owner.post(path, json={"url": self.url, "secret": self.secret}))["id"]

    def new_practice(self):
        return made(self.owner.post("/v1/practice", json={"opponents": ["greedy"]}))["id"]

    def legal_move(self):
        """In the game `practice`."""
        return made(self.owner.get(f"/v1/practice/{self.practice}"))["view"]["legal_moves"][0]

    def new_ladder(self):
        return self._replace_spare(ladder=True)

    def new_disqualified(self):
        cup = self.new_finished()
        ruling = {"bot": "greedy", "reason": "By mistake."}
        made(self.admin.post(f"/v1/tournaments/{cup}/disqualifications", json=ruling))
        return cup

    def _submit(self, **fields):
        return made(self.owner.post("/v1/bots", json={"name": self.new_name(), **fields}))["name"]

    def _schedule(self, client, **fields):
        usual = {
            "entrants": [self.bot, "greedy", "random"],
            "games_per_match": 2,
            "rules": {"target_score": 37},
        }
        return made(client.post("/v1/tournaments", json={"name": "World cup", **usual, **fields}))["id"]

    def _replace_spare(self, **fields):
        """A player may have only so many tournaments under way, so only the last two are kept."""
        if len(self._spares) == 2:
            self.owner.post(f"/v1/tournaments/{self._spares.pop(0)}/cancel")
        self._spares.append(self._schedule(self.owner, **fields))
        return self._spares[-1]

    def _finish(self, client, **fields):
        tournament = self._schedule(client, **fields)
        assert made(client.get(f"/v1/tournaments/{tournament}?wait=60"))["status"] == "finished"
        return tournament

    def _first_game(self, tournament):
        matches = made(self.admin.get(f"/v1/tournaments/{tournament}/matches", params={"bot": self.bot}))
        match = matches["items"][0]["id"]
        return match, made(self.admin.get(f"/v1/matches/{match}/games"))["items"][0]["id"]


class School(Course):
    """A group with a student, a team and a private gauntlet. Each `new_...` is made afresh as it is read."""

    def __init__(self, server):
        super().__init__(server, "")
        [self.student] = self.students
        self.team = self.new_team
        self.cup = self.lab(visibility="private", marking={"scale": [[0, 0], [1, 10]]}).id

    @property
    def new_student(self):
        return self.enrol("Student", [""])[0].name

    @property
    def new_team(self):
        team = {"name": f"Team {next(_numbers)}", "members": [self.new_student]}
        return made(self.staff.post(f"{self.path}/teams", json=team))["id"]

    @property
    def new_extended(self):
        return self._new_student_with("extensions", deadline="2999-01-01T00:00:00Z")

    @property
    def new_released(self):
        return self._new_student_with("releases")

    def _new_student_with(self, grant, **fields):
        student = self.new_student
        made(self.staff.post(f"/v1/tournaments/{self.cup}/{grant}", json={"student": student, **fields}))
        return student
