"""Claiming and committing by hand, on a Context with no workers, so that a test decides what happens when."""

from copy import copy

from eights.arena.match import HouseBot, play_deals
from eights_service.operations.bots import submitting
from eights_service.operations.bots.endpoints import EndpointChange
from eights_service.operations.jobs.claiming import claim
from eights_service.operations.jobs.committing import Played
from eights_service.operations.jobs.sharing import SlotState
from eights_service.operations.tournaments import scheduling
from eights_service.operations.tournaments.lifecycle import advance_due
from eights_service.store import tournaments, users
from eights_service.store.bots import Source
from eights_service.store.workers import Worker
from tests.support.work import RANDOM_BOT

WORKER = Worker("here", slots=1, http_slots=32, sandbox_problem=None)
NEVER_CALLED = "http://127.0.0.1:9/"


class Desk:
    def __init__(self, ctx):
        self.ctx = ctx
        with ctx.db.connection() as conn:
            self.admin = self.user = users.find_by_name(conn, "admin")

    def player(self, name):
        """A desk at which a new player submits and schedules."""
        desk = copy(self)
        self.sql("INSERT INTO users (name, name_key, role) VALUES (%s, %s, 'player')", name, name)
        with self.ctx.db.connection() as conn:
            desk.user = users.find_by_name(conn, name)
        return desk

    def set_disabled(self, disabled):
        self.sql("UPDATE users SET disabled = %s WHERE id = %s", disabled, self.user.id)

    def sql(self, query, *values):
        with self.ctx.db.connection() as conn:
            cursor = conn.execute(query, values)
            return cursor.fetchall() if cursor.description else None

    def upload(self, name, *, ready=True, source=RANDOM_BOT):
        return self._submit(name, Source(source.encode(), "bot.py"), ready)

    def endpoint(self, name, *, ready=True, **options):
        return self._submit(name, EndpointChange(url=NEVER_CALLED, **options), ready)

    def start(self, entrants=("greedy", "random"), **fields):
        proposal = {"name": "Cup", "entrants": list(entrants), "seed": "fixed", **fields}
        tournament_id = scheduling.create(self.ctx, self.user, proposal)
        advance_due(self.ctx)
        return tournament_id

    def tournament(self, tournament_id):
        with self.ctx.db.connection() as conn:
            return tournaments.get(conn, tournament_id)

    def claim(self, queue="play", worker=WORKER, **state):
        return claim(self.ctx, worker, queue, SlotState(**state))

    def claim_all(self, queue="play", worker=WORKER):
        return list(iter(lambda: self.claim(queue, worker), None))

    def age_jobs(self, seconds):
        self.sql("UPDATE jobs SET claimed_at = claimed_at - make_interval(secs => %s)", seconds)

    def set_pace(self, seconds_per_game, bot="%"):
        self.sql(
            """INSERT INTO paces SELECT e.id, %s, 0 FROM entrants e JOIN bots b ON b.id = e.bot_id
               WHERE b.name LIKE %s
               ON CONFLICT (entrant_id) DO UPDATE SET seconds_per_game = excluded.seconds_per_game""",
            seconds_per_game,
            bot,
        )

    def let_time_pass(self):
        """Every lease and every pause runs out."""
        self.sql("UPDATE jobs SET held_until = now()")

    def games(self, tournament_id):
        query = """SELECT number, totals, replay FROM games g JOIN matches m ON m.id = g.match_id
                   WHERE tournament_id = %s ORDER BY m.id, number"""
        return self.sql(query, tournament_id)

    def _submit(self, name, player, ready):
        bot = submitting.submit(self.ctx, self.user, submitting.Submission(name, player))
        if ready:
            self.sql("UPDATE versions SET status = 'ready' WHERE id = %s", bot.version.id)
        return name


def names(piece):
    return {entrant.name for entrant in piece.table}


def play(piece):
    """The games of the piece and its companions."""
    return Played({each.match.id: games_of(each) for each in piece.block}, paces={}, logs={})


def games_of(piece):
    """With `random` standing in for any bot that is not a house bot."""
    bots = [HouseBot(entrant.name if entrant.kind == "house" else "random") for entrant in piece.table]
    job, terms = piece.job, piece.tournament
    return play_deals(bots, piece.dealing, job.deals, terms.game_rules, terms.clock, attempt=job.attempt)
