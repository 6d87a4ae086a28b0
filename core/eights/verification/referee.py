"""Deals one game again, and makes its published moves under the rules."""

from collections.abc import Mapping, Sequence
from typing import Any

from eights.arena.records import Cause, Fault, PlayedGame
from eights.engine.cards import CARDS, MOVES
from eights.engine.codes import ENDINGS, PASS, UNFINISHED
from eights.engine.deals import Dealing
from eights.engine.events import read_events
from eights.engine.game_state import GameState
from eights.engine.retracing import move_behind
from eights.engine.round import Round
from eights.engine.rules import Rules
from eights.engine.tables import tables_for
from eights.ranking.scoreboard import EntrantName
from eights.verification.errors import VerificationError, checking, expect

Json = Mapping[str, Any]


def check_game(game: Json, table: Sequence[EntrantName], dealing: Dealing, rules: Rules) -> PlayedGame:
    """The result that the seed and the moves give, once the published one is seen to be the same."""
    seats, deal, rotation, attempt = len(table), game["deal"], game["rotation"], game["attempt"]
    seating = dealing.seating(deal, rotation)
    expect("the seating", game["seats"], [table[place].to_json() for place in seating])
    faults = tuple(
        Fault(f["seat"], f["round"], f["event"], Cause(f["cause"]), "", {}, None) for f in game["faults"]
    )

    state = GameState(tables_for(rules), seats, dealing.key(deal, rotation, attempt))
    referee = _Referee(state, faults)
    for number, published in enumerate(game["rounds"], 1):
        with checking(f"round {number}"):
            referee.check_round(published)
    if not state.over:
        raise VerificationError(f"the game is not over after its {len(game['rounds'])} rounds")
    expect("the list of forfeiting seats", sorted(fault.seat for fault in faults), sorted(referee.forfeited))
    winners = state.winners(referee.forfeited)
    expect("totals", game["totals"], state.totals)
    expect("winner_seats", game["winner_seats"], winners)
    return PlayedGame(
        deal=deal,
        rotation=rotation,
        attempt=attempt,
        seating=seating,
        totals=tuple(state.totals),
        winner_seats=tuple(winners),
        rounds_won=tuple(state.rounds_won),
        first_dealer=state.first_dealer,
        endings="".join(ENDINGS[ending][0] for ending in state.endings),
        points=tuple(state.points),
        replay=b"",
        faults=faults,
    )


class _Referee:
    def __init__(self, state: GameState, faults: Sequence[Fault]) -> None:
        self._state = state
        self._faults = {(fault.seat, fault.round, fault.event) for fault in faults}
        self.forfeited: set[int] = set()

    def check_round(self, published: Json) -> None:
        state, now, events = self._state, self._state.round, published["events"]
        if state.over:
            raise VerificationError("the game was already over")
        expect("the dealer", published["dealer"], now.dealer)
        dealt = [CARDS[card] for card in now.dealt]
        hands = [dealt[(seat - now.dealer - 1) % now.seats :: now.seats] for seat in range(now.seats)]
        expect("the deal", published["hands"], hands)
        expect("the starter", published["starter"], CARDS[now.starter])

        agreed = _check_events(now, events, 0)
        while now.ending == UNFINISHED:
            move = _move_behind(now, events, agreed)
            self._check_move(move, agreed)
            state.apply(move)
            agreed = _check_events(now, events, agreed)
        expect("the number of events", len(events), agreed)
        expect("the ending", published["ending"], ENDINGS[now.ending])
        expect("points", published["points"], state.points[-now.seats :])
        expect("totals", published["totals"], state.totals)

    def _check_move(self, move: int, at: int) -> None:
        now, legal = self._state.round, self._state.legal_moves()
        if move not in legal:
            choices = ", ".join(MOVES[each] for each in legal)
            raise VerificationError(
                f"event {at + 1}: seat {now.seat} may not make the move {MOVES[move]}, only {choices}"
            )
        # Ending a run leaves no event, so a fault at the same count of events is about the move after it.
        ends_run = move == PASS and now.in_run()
        if len(legal) > 1 and not ends_run and (now.seat, self._state.round_number, at) in self._faults:
            self.forfeited.add(now.seat)
        if now.seat in self.forfeited:
            expect(f"event {at + 1}: the move of seat {now.seat}'s stand-in", MOVES[move], MOVES[legal[0]])


def _move_behind(now: Round, events: Sequence[Json], at: int) -> int:
    """The move that would have led to the next published event."""
    if at >= len(events):
        raise VerificationError(f"the round is not over after its {len(events)} events")
    return move_behind(now, events[at])


def _check_events(now: Round, events: Sequence[Json], agreed: int) -> int:
    """Compares the events past the first `agreed`, and returns how many there now are."""
    for at, derived in enumerate(read_events(now.events.getvalue()[2 * agreed :]), agreed):
        if at >= len(events) or events[at] != derived:
            expect(f"event {at + 1}", events[at] if at < len(events) else None, dict(derived))
    return len(now.events) // 2
