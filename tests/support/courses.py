"""A group with its people, made over HTTP."""

import itertools

from tests.support.clients import HttpClient
from tests.support.tournaments import FIRST_MOVE, Cup, judge, later, ok

_numbers = itertools.count(1)

LAB = {
    "format": "gauntlet",
    "baselines": ["greedy"],
    "games_per_match": 4,
    "rules": {"target_score": 30},
    "open": True,
}


class Course:
    """Has a lecturer, `staff`, and the `students` whose teams are given: `Course(app, "Red", "Red", "")`.

    Each is a client with `.name`, `.email` and `.student_id`, none of which anyone else has.
    """

    def __init__(self, app, *teams, **settings):
        self.app = app
        self.id = ok(app.admin.post("/v1/groups", json={"name": "Algorithms", **settings}), 201)["id"]
        self.path = f"/v1/groups/{self.id}"
        [self.staff] = self.enrol("Teacher", [""], app.admin)
        self.students = self.enrol("Student", teams) if teams else []

    def enrol(self, role, teams, by=None):
        rows = [
            f"Given{number:04} Family{number:04},mail{number}@example.edu,00{number:05},{role},{team}\n"
            for team, number in zip(teams, _numbers, strict=False)
        ]
        items = ok(self.send("Name,Email,Student ID,Role,Team\n" + "".join(rows), by=by))["items"]
        return [self._client(item) for item in items]

    def send(self, roster, by=None, **query):
        return (by or self.staff).post(
            f"{self.path}/roster", params={"format": "json", **query}, files={"file": ("class.csv", roster)}
        )

    def members(self):
        return {each["name"]: each for each in ok(self.staff.get(f"{self.path}/members?limit=1000"))["items"]}

    def change(self, member, **fields):
        return self.staff.patch(f"{self.path}/members/{member.name}", json=fields)

    def lab(self, **fields):
        return Cup(self.staff, **{**LAB, "group": self.id, "starts_at": later(days=7), **fields})

    def hand_in(self, student, cup=None, verdict="ready", **fields):
        """Submits under the default name unless one is given, and gives the answer."""
        body = {"source": FIRST_MOVE, "tournament": cup and cup.id, **fields}
        bot = ok(student.post("/v1/bots", json=body), 201)
        judge(self.app, bot["name"], verdict)
        return bot

    def _client(self, item):
        client = HttpClient(self.app.url, item["token"], item["name"])
        client.email, client.student_id = item["email"], item["ids"]["student_id"]
        return client


def marks(cup, *columns):
    """Some of the gradebook's columns, by student's name."""
    return {row["player"]: tuple(row[column] for column in columns) for row in cup.gradebook()}


def with_own_token(app, person):
    """Their client, with a new token that no staff have seen."""
    return HttpClient(app.url, ok(app.admin.post(f"/v1/users/{person.name}/token"))["token"], person.name)
