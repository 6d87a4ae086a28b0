"""`montecarlo`: deals the hidden cards many times over, and plays each move out to the end of the round."""

from typing import Final

from eights.bots.counter import worth_trying
from eights.bots.simple import Greedy
from eights.engine.codes import OUT, UNFINISHED
from eights.engine.knowledge import Knowledge
from eights.engine.round import Round
from eights.engine.stock import Dice
from eights.engine.view import View

# Effort is counted in simulated moves, never in time, so that its play is the same on every machine.
MOVES_PER_STAGE: Final = 15_000
STAGES: Final = 3
LONGEST_PLAY_OUT: Final = 400
_POLICY: Final = Greedy()


class ScoredMove:
    def __init__(self, move: int) -> None:
        self.move = move
        self.score = 0.0


def choose(view: View, dice: Dice) -> int:
    """Every candidate meets the same deals. After each stage the worse half is dropped."""
    known = Knowledge(view)
    totals: list[int] = view.totals
    candidates = [ScoredMove(move) for move in worth_trying(known)]
    for _ in range(STAGES):
        if len(candidates) == 1:
            break
        effort = 0
        while effort < MOVES_PER_STAGE:
            world = known.sample(dice)
            world.events.truncate(0)
            world.stock.dice = dice.fork()
            for candidate in candidates:
                trial = world.copy(world.stock.copy())
                effort += _play_out(trial, candidate.move)
                candidate.score += _prospect(trial, known.position.seat, totals)
        candidates.sort(key=lambda candidate: -candidate.score)
        candidates = candidates[: max(2, (len(candidates) + 1) // 2)]
    return candidates[0].move


def _play_out(trial: Round, move: int) -> int:
    """Returns the effort spent, in which setting up counts as a few moves."""
    trial.apply(move)
    effort = 10
    while trial.ending == UNFINISHED and effort < LONGEST_PLAY_OUT:
        trial.apply(_POLICY.choose(trial, trial.stock.dice))
        effort += 1
    return effort


def _prospect(ended: Round, seat: int, totals: list[int]) -> float:
    """From -1 for a lost game to 1 for a won one. A lead counts for more as the target nears."""
    tables = ended.tables
    if tables.one_round and ended.ending == OUT:
        return 1.0 if ended.seat == seat else -1.0
    after: list[int] = [totals[each] + ended.hands[each].points(tables) for each in range(ended.seats)]
    still_to_go: int = tables.target_score - max(after)
    mine = after.pop(seat)
    lead = min(after) - mine
    doubt = 0.001 if still_to_go <= 0 else 25.0 + 0.4 * still_to_go
    return lead / (abs(lead) + doubt)
