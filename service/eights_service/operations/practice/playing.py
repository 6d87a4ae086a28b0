"""Starting a practice game, moving in it, and showing it. Nothing here waits for a worker."""

import hashlib
import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from eights.engine.cards import MOVES, parse_move
from eights.engine.codes import MAX_SEATS
from eights.engine.replay import RoundReplay, read_replay
from eights.engine.rules import Rules, RulesError
from eights.engine.rulesets import RULESETS
from eights.kinds import KINDS
from eights.ranking.names import EntrantName
from eights_service.model.errors import Conflict, Invalid, NotFound
from eights_service.model.users import User
from eights_service.operations.access import MANAGE_BOT, may, require_reader, require_user
from eights_service.operations.context import Context
from eights_service.operations.practice.opponents import find_opponent
from eights_service.operations.practice.positions import Position, Versions, reflex_of
from eights_service.store import admissions, bots, jobs, practice, tournaments
from eights_service.store.admissions import UncheckedVersion
from eights_service.store.database import Connection
from eights_service.store.practice import Forfeit as Forfeit
from eights_service.store.practice import StoredGame

MAX_OPPONENTS = MAX_SEATS - 1
MAX_MOVES = 20_000
"""Of all seats together: some 70 classic games. Each request makes a game's moves again."""

_THINKING = "A bot is still thinking. Ask for the game again in a moment."


@dataclass(frozen=True, slots=True)
class NewGame:
    opponents: Sequence[str]
    ruleset: str = "classic"
    rules: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Hint:
    """Both `move` and `fault` are None while the bot is thinking."""

    bot: str
    version: int
    move: str | None
    fault: str | None


class PracticeGame:
    """A game as its person may see it, but for `round_in_play`."""

    def __init__(self, conn: Connection, user: User | None, game: StoredGame) -> None:
        versions = versions_in(conn, game)
        self._position = position = Position(game, versions)
        self.id, self.ruleset, self.rules, self.moved_at = game.id, game.ruleset, game.rules, game.moved_at
        self.opponents = [EntrantName(each.name, each.number) for each in position.opponents.values()]
        self.step = len(game.moves)
        self.thinking = game.queue is not None
        self.over = position.state.over
        self.view = position.view()
        self.totals = list(position.state.totals)
        self.winners = position.state.winners([each.seat for each in game.forfeits]) if self.over else []
        self.faults = [self._as_shown(conn, user, each) for each in game.forfeits]
        self.hint = _hint_of(conn, user, game, versions)

    @cached_property
    def rounds(self) -> list[RoundReplay]:
        """Those that have ended."""
        return read_replay(self._position.state.replay())

    @cached_property
    def round_in_play(self) -> RoundReplay | None:
        """Secret: it has every hand and every draw."""
        return self._position.round_in_play()

    def _as_shown(self, conn: Connection, user: User | None, forfeit: Forfeit) -> Forfeit:
        """A message may quote the bot's source, and its hand."""
        has_ended = self.over or forfeit.round < self.view.round
        shown = has_ended and _manages(conn, user, self._position.opponents[forfeit.seat])
        return forfeit if shown else replace(forfeit, message=None)


def start(ctx: Context, user: User | None, new: NewGame, address: str | None) -> PracticeGame:
    """Past the limit, the game that the user, or a guest at this address, played longest ago is dropped."""
    require_reader(ctx, user)
    rules, limits = _rules_of(new), ctx.settings.limits
    user_id = user.id if user else None
    guest = None if user else hashlib.sha256((address or "").encode()).digest()
    with ctx.db.transaction() as conn:
        version_ids = [find_opponent(conn, user, name, "opponents").version_id for name in new.opponents]
        game_id, key = secrets.token_hex(16), secrets.token_bytes(32)
        game = StoredGame(game_id, user_id, new.ruleset, rules, version_ids, key, tournaments.now(conn))
        practice.add(conn, game, guest)
        most = limits.max_practice_games_per_user if user else limits.max_practice_games_per_address
        practice.keep_latest_of(conn, user_id, guest, most)
        position = Position(game, versions_in(conn, game))
        position.make_quick_moves()
        practice.save(conn, position.as_stored())
    return _wake_and_show(ctx, user, position.as_stored())


def get(ctx: Context, user: User | None, game_id: str) -> PracticeGame:
    require_reader(ctx, user)
    with ctx.db.connection() as conn:
        return PracticeGame(conn, user, _find(conn, user, game_id))


def list_games(ctx: Context, user: User | None) -> list[PracticeGame]:
    """The one that was last played comes first."""
    with ctx.db.connection() as conn:
        return [PracticeGame(conn, user, game) for game in practice.of_user(conn, require_user(user).id)]


def move(ctx: Context, user: User | None, game_id: str, move: str, step: int | None = None) -> PracticeGame:
    """With `step`, only if the game is still there, so that a repeated request makes no second move."""
    with _at_the_persons_turn(ctx, user, game_id) as (conn, position):
        if step not in (None, len(position.moves)):
            raise Conflict(f"The game has moved on: it is at step {len(position.moves)}.", field="step")
        if len(position.moves) >= MAX_MOVES:
            raise Conflict(f"A practice game may last {MAX_MOVES:,} moves. Start another.")
        position.apply(_legal_move(position, move))
        position.make_quick_moves()
        practice.save(conn, position.as_stored())
    return _wake_and_show(ctx, user, position.as_stored())


def ask_hint(ctx: Context, user: User | None, game_id: str, bot: str) -> PracticeGame:
    """Any bot that the user may play is shown the person's view, as the first of a game."""
    with _at_the_persons_turn(ctx, user, game_id) as (conn, position):
        version = find_opponent(conn, user, bot, "bot")
        game = replace(position.as_stored(), hint_version_id=version.version_id)
        legal = position.state.legal_moves()
        if len(legal) == 1:
            game = replace(game, hint_move=MOVES[legal[0]])
        elif reflex := reflex_of(version):
            game = replace(game, hint_move=MOVES[reflex.choose(position.state.round, position.dice)])
        else:
            game = replace(game, queue=KINDS[version.kind].queue, thinker_ids=[version.version_id])
        practice.save(conn, game)
    return _wake_and_show(ctx, user, game)


def delete(ctx: Context, user: User | None, game_id: str) -> None:
    require_reader(ctx, user)
    with ctx.db.connection() as conn:
        practice.delete(conn, _find(conn, user, game_id).id)


def delete_old(ctx: Context) -> None:
    limits = ctx.settings.limits
    with ctx.db.connection() as conn:
        practice.delete_old(conn, limits.max_practice_days, limits.max_guest_practice_games)


def versions_in(conn: Connection, game: StoredGame) -> Versions:
    return admissions.by_ids(conn, [*game.version_ids, *filter(None, [game.hint_version_id])])


@contextmanager
def _at_the_persons_turn(
    ctx: Context, user: User | None, game_id: str
) -> Iterator[tuple[Connection, Position]]:
    """Holds the game. A hint that no worker has begun on is dropped."""
    require_reader(ctx, user)
    with ctx.db.transaction() as conn:
        game = _find(conn, user, game_id, lock=True)
        position = Position(game, versions_in(conn, game))
        if position.state.over:
            raise Conflict("The game is over.")
        if position.waits_for_a_bot or not jobs.withdraw_practice(conn, game.id):
            raise Conflict(_THINKING, retry_after=1)
        yield conn, position


def _wake_and_show(ctx: Context, user: User | None, game: StoredGame) -> PracticeGame:
    if game.queue:
        ctx.wake(game.queue)
    with ctx.db.connection() as conn:
        return PracticeGame(conn, user, game)


def _find(conn: Connection, user: User | None, game_id: str, *, lock: bool = False) -> StoredGame:
    """A guest's game is anyone's who has its id."""
    game = practice.get(conn, game_id, lock=lock) if game_id.isalnum() else None
    if game is None or game.user_id not in (None, user and user.id):
        raise NotFound("There is no such practice game. One that is left for long is deleted.")
    return game


def _rules_of(new: NewGame) -> Rules:
    if not 1 <= len(new.opponents) <= MAX_OPPONENTS:
        raise Invalid({"opponents": f"Name 1 to {MAX_OPPONENTS} bots."})
    if new.ruleset not in RULESETS:
        raise Invalid({"ruleset": f"Must be one of: {', '.join(RULESETS)}."})
    try:
        rules = RULESETS[new.ruleset].rules.with_options(new.rules)
        rules.check_table(1 + len(new.opponents))
    except RulesError as error:
        raise Invalid({f"rules.{error.field}".removesuffix("."): error.reason}) from None
    return rules


def _legal_move(position: Position, text: str) -> int:
    legal = position.state.legal_moves()
    try:
        if (move := parse_move(text)) in legal:
            return move
    except ValueError:
        pass
    choices = ", ".join(MOVES[each] for each in legal)
    raise Invalid({"move": f"{text!r} is not a legal move. The legal moves are {choices}."})


def _hint_of(conn: Connection, user: User | None, game: StoredGame, versions: Versions) -> Hint | None:
    if game.hint_version_id is None:
        return None
    version, fault = versions[game.hint_version_id], game.hint_fault
    if fault is not None and not _manages(conn, user, version):
        fault = "It failed to choose a move."
    return Hint(version.name, version.number, game.hint_move, fault)


def _manages(conn: Connection, user: User | None, version: UncheckedVersion) -> bool:
    bot = bots.find_bot(conn, version.name)
    return bot is not None and may(user, MANAGE_BOT, bot)
