"""A ladder on an API with no workers, whose verdicts and games come when the test says."""

from eights_service.operations.jobs.committing import commit_piece
from eights_service.operations.jobs.pacing import LIGHT_SECONDS
from eights_service.operations.tournaments.lifecycle import advance_due
from tests.support.jobs import Desk, play
from tests.support.tournaments import Cup

QUICK = {"games_per_match": 4, "rules": {"target_score": 30}}


def play_pieces(app, most=None, only=None):
    """Stands in for the workers. A piece that `only` turns down stays claimed, as a slow bot's would.

    With `most` or `only` the bots are not light enough for blocks, so that each match comes by itself.
    """
    desk, played = Desk(app.ctx), 0
    advance_due(app.ctx)
    desk.set_pace(LIGHT_SECONDS if most or only else 0.0001)
    while played != most and (piece := desk.claim("play") or desk.claim("http")):
        if hasattr(piece, "match") and (not only or only(piece)):
            commit_piece(app.ctx, piece, play(piece))
            played += 1


class Ladder(Cup):
    def __init__(self, app, **fields):
        self.app = app
        super().__init__(app.admin, **{"ladder": True, **QUICK, **fields})

    def standings(self, by=None):
        return self.read("/standings", by)

    def rows(self):
        return {row["bot"]: row for row in self.standings()["items"]}

    def catch_up(self):
        play_pieces(self.app)
        assert self.standings()["caught_up"]
        return self.rows()

    def history(self, query="", by=None):
        return self.read(f"/history?limit=1000{query}", by)["items"]
