"""What a webhook is to be told next.

Events are found by comparing what is stored with what it has been told. So play writes nothing for a
webhook, and no crash can come between an event and its message.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC

from eights_service.model.users import User
from eights_service.operations.context import Context
from eights_service.operations.results.reports import results_of
from eights_service.operations.results.standings import standings_of
from eights_service.store import history
from eights_service.store import webhooks as store
from eights_service.store.database import Connection
from eights_service.store.tournaments import Tournament
from eights_service.store.webhooks import (
    RANKS_CHANGED,
    TOURNAMENT_ENDED,
    VERSION_CHECKED,
    RankChange,
    Webhook,
)

_LEADERS = 10
_CHANGES_IN_TEXT = 5
_ENDINGS = {"finished": "has finished", "cancelled": "was cancelled", "failed": "has failed"}


@dataclass(frozen=True, slots=True)
class Event:
    type: str
    text: str
    data: dict[str, object]
    note_told: Callable[[Connection], None]

    def message(self, tournament: Tournament, public_url: str) -> str:
        about = {
            "id": tournament.id,
            "name": tournament.name,
            "url": f"{public_url}/tournaments/{tournament.id}" if public_url else None,
        }
        return json.dumps(
            {
                "type": self.type,
                "timestamp": tournament.read_at.astimezone(UTC).isoformat().replace("+00:00", "Z"),
                "text": f"{tournament.name}: {self.text}",
                "data": {"tournament": about, **self.data},
            }
        )


def next_event(ctx: Context, webhook: Webhook, owner: User, tournament: Tournament) -> Event | None:
    """Read the tournament first: then whatever came before its end is told before it."""
    with ctx.db.connection() as conn:
        event = _verdict(conn, webhook) or _rank_changes(conn, webhook)
    if not event and RANKS_CHANGED in webhook.events and not tournament.format.is_ladder:
        _record_ranks(ctx, tournament)
        with ctx.db.connection() as conn:
            event = _rank_changes(conn, webhook)
    return event or _end(ctx, webhook, owner, tournament)


def _record_ranks(ctx: Context, tournament: Tournament) -> None:
    """As a ladder does for itself. They are worked out before any lock is taken, so play does not wait."""
    if tournament.status not in ("running", "finished"):
        return
    report = results_of(ctx, tournament).report
    shown = () if tournament.results_hidden else report.standings.items
    rows = [(report.entrants[row.name], row) for row in shown if row.games]
    with ctx.db.transaction() as conn:
        if history.advance_recorded_revision(conn, tournament.id, report.tournament.revision):
            history.add(conn, tournament.id, rows, moves_only=True)


def _verdict(conn: Connection, webhook: Webhook) -> Event | None:
    if not (verdict := store.untold_verdict(conn, webhook.id)):
        return None
    return Event(
        VERSION_CHECKED,
        f"{verdict.bot}@{verdict.version} was {'admitted' if verdict.status == 'ready' else 'rejected'}.",
        {"bot": verdict.bot, "version": verdict.version, "status": verdict.status},
        lambda conn: store.set_verdict_told(conn, webhook.id, verdict),
    )


def _rank_changes(conn: Connection, webhook: Webhook) -> Event | None:
    if not (changes := store.untold_rank_changes(conn, webhook.id)):
        return None
    more = len(changes) - _CHANGES_IN_TEXT
    shown = ("bot", "version", "rank", "previous_rank", "win_rate")
    return Event(
        RANKS_CHANGED,
        "; ".join(map(_in_words, changes[:_CHANGES_IN_TEXT])) + (f"; and {more} more." if more > 0 else "."),
        {"changes": [{name: getattr(change, name) for name in shown} for change in changes]},
        lambda conn: store.set_history_told(conn, webhook.id, max(change.history_id for change in changes)),
    )


def _in_words(change: RankChange) -> str:
    name, before = f"{change.bot}@{change.version}", change.previous_rank
    if before is None:
        return f"{name} enters at {change.rank}"
    if before == change.rank:
        return f"{name} stays at {before}"
    return f"{name} {'climbs' if change.rank < before else 'falls'} from {before} to {change.rank}"


def _end(ctx: Context, webhook: Webhook, owner: User, tournament: Tournament) -> Event | None:
    finished_at = tournament.finished_at
    if finished_at is None or finished_at == webhook.told_end:
        return None
    # The organiser may see hidden results, but a chat room is not to learn them before the host tells it.
    shown = tournament.status == "finished" and not tournament.results_hidden
    rows = standings_of(ctx, owner, tournament).standings.items if shown else ()
    winners = " and ".join(f"{row.bot}@{row.version}" for row in rows[:_LEADERS] if row.rank == 1)
    leaders = [
        {"rank": row.rank, "bot": row.bot, "version": row.version, "win_rate": row.win_rate}
        for row in rows[:_LEADERS]
    ]
    return Event(
        TOURNAMENT_ENDED,
        f"it {_ENDINGS[tournament.status]}" + (f", with {winners} first." if winners else "."),
        {"status": tournament.status, "leaders": leaders},
        lambda conn: store.set_end_told(conn, webhook.id, finished_at),
    )
