"""The whole check: seeds, schedule, games, and a recount of the standings."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any

from eights.arena.records import PlayedGame
from eights.engine.deals import seed_sha256
from eights.engine.rules import Rules
from eights.formats import FORMATS, Table
from eights.ranking.scoreboard import Scoreboard
from eights.ranking.tallies import MatchTally, tally_games
from eights.verification.errors import CannotVerify, VerificationError, checking, expect
from eights.verification.referee import check_game
from eights.verification.schedule import ListedMatch, check_schedule, lineup_of, names_in

Json = Mapping[str, Any]

# Another machine's arithmetic may round a last digit the other way.
_TOLERANCES = {"rating": 0.11, "rating_interval": 0.11, "win_rate_interval": 0.00011, "interval": 0.00011}


@dataclass(frozen=True, slots=True)
class Verified:
    """How much was checked. Matches that no longer count are checked too."""

    matches: int
    games: int
    rounds: int
    events: int


def require_verifiable(tournament: Json) -> None:
    """Raises CannotVerify. `verify` begins with this; call it sooner to save a download."""
    if tournament.get("status") != "finished":
        raise CannotVerify(
            f"the tournament is {tournament.get('status')}; only a finished one can be verified"
        )
    if tournament.get("format") not in FORMATS:
        raise CannotVerify(
            f"this release doesn't know the format {tournament.get('format')!r}; upgrade Eights"
        )
    if not tournament.get("seed"):
        raise CannotVerify("the tournament is private: its seed and games need its organiser's token")


def verify(
    tournament: Json,
    matches: Iterable[Json],
    games: Iterable[Json],
    standings: Json,
    progress: Callable[[], object] = lambda: None,
) -> Verified:
    """Takes the API's answers, and the lines of games.jsonl, which are read one at a time.

    Calls `progress` after each game. Raises VerificationError at the first thing that is wrong.
    """
    require_verifiable(tournament)
    listed = {match.id: match for match in map(ListedMatch.from_json, matches)}
    with checking("the tournament"):
        audit = _Audit(tournament, progress)

    def check_the_schedule() -> None:
        with checking("the schedule"):
            check_schedule(tournament, audit.format, listed.values(), audit.results)

    # Where it needs no results it comes first, since the games may take minutes.
    if not audit.format.in_stages:
        check_the_schedule()

    unseen = dict(listed)
    for match_id, its_games in groupby(games, _match_of):
        if match_id not in unseen:
            problem = (
                "its games are not together" if match_id in listed else "it has games, but is not listed"
            )
            raise VerificationError(f"match {match_id}: {problem}")
        audit.check_match(unseen.pop(match_id), its_games)
    for match in unseen.values():
        audit.check_match(match, iter(()))

    if audit.format.in_stages:
        check_the_schedule()

    recount = audit.format.rank(audit.board, lineup_of(tournament), audit.results, finished=True).to_json()
    with checking("the standings"):
        expect("the order", *([str(name) for name in names_in(s["items"])] for s in (standings, recount)))
        for published, row in zip(standings["items"], recount.pop("items"), strict=True):
            _compare(f"{row['bot']}'s ", published, row)
            # A ladder's previous ranks come from its past, which the finished games don't show.
            for field in ["catching_up", *["previous_rank"] * (not audit.format.is_ladder)]:
                expect(f"{row['bot']}'s {field}", published.get(field), None)
        _compare("", standings, recount)
        for rulings in ("disqualified", "redeals"):
            expect(rulings, *([_ruling(each) for each in s[rulings]] for s in (standings, tournament)))
    return Verified(len(listed), audit.games, audit.rounds, audit.events)


class _Audit:
    def __init__(self, tournament: Json, progress: Callable[[], object]) -> None:
        self._progress = progress
        self._id = tournament["id"]
        self.format = FORMATS[tournament["format"]].from_json(tournament)
        self._seats = self.format.table_size
        self._rules_json = tournament["rules"]
        self._rules = Rules.from_json(self._rules_json)
        self._seeds = {0: tournament["seed"]}
        expect("the seed's SHA-256", tournament["seed_sha256"], seed_sha256(tournament["seed"]))
        for redeal in tournament["redeals"]:
            self._seeds[redeal["number"]] = redeal["seed"]
            expect(
                f"the SHA-256 of redeal {redeal['number']}'s seed",
                redeal["seed_sha256"],
                seed_sha256(redeal["seed"]),
            )
        self.results: dict[Table, MatchTally] = {}
        self.board = Scoreboard(
            names_in(tournament["entrants"]), self._seats, names_in(tournament["baselines"])
        )
        self.games = self.rounds = self.events = 0

    def check_match(self, match: ListedMatch, games: Iterator[Json]) -> None:
        results, before = self._results(match, games), self.games
        if match.counts:
            tally = self._tally(match, results)
            self.board.add_match(match.table, tally)
            if self.format.in_stages:
                self.results[match.table] = tally
        else:
            # One that was cut short may have gaps.
            for earlier, later in pairwise(results):
                if later.number <= earlier.number:
                    raise VerificationError(f"game {match.id}-{later.number}: it is out of its place")
        expect(f"match {match.id}: the number of games", match.games, self.games - before)

    def _tally(self, match: ListedMatch, results: Iterator[PlayedGame]) -> MatchTally:
        """Takes just the games that the match should have, which may be fewer or more than it was given."""
        tally, test = tally_games([], self._seats), self.format.stopping_test
        deals_left = self.format.match_deals
        while deals_left and not (test and test.decides(tally.pairs[0])):
            first = tally.entrants[0].deals * self._seats
            deal = [_next_game(match, results, first + rotation) for rotation in range(self._seats)]
            tally = tally.plus(tally_games(deal, self._seats))
            deals_left = deals_left - 1 or self.format.extra_deals(tally)
        for extra in results:
            raise VerificationError(f"game {match.id}-{extra.number}: the match should have ended before it")
        return tally

    def _results(self, match: ListedMatch, games: Iterator[Json]) -> Iterator[PlayedGame]:
        with checking(f"match {match.id}"):
            seed = self._seeds[match.redeal]
            dealing = self.format.dealing(seed, match.table, duplicate=match.duplicate, redeal=match.redeal)
        for game in games:
            with checking(f"game {game.get('id')}"):
                if game["rules"] != self._rules_json:
                    raise VerificationError("its rules are not the tournament's")
                result = check_game(game, match.table, dealing, self._rules)
                expect("the id", game["id"], f"{match.id}-{result.number}")
                expect(
                    "the deal and rotation",
                    (result.deal, result.rotation),
                    divmod(result.number, self._seats),
                )
                expect("counts", game["counts"], match.counts)
                expect("the tournament", game["tournament"], self._id)
                if match.duplicate:
                    expect("the attempt", game["attempt"], 0)
            self.games += 1
            self.rounds += len(game["rounds"])
            self.events += sum(len(each["events"]) for each in game["rounds"])
            self._progress()
            yield result


def _next_game(match: ListedMatch, results: Iterator[PlayedGame], number: int) -> PlayedGame:
    result = next(results, None)
    if result is None or result.number != number:
        raise VerificationError(f"game {match.id}-{number}: it is missing, or out of its place")
    return result


def _match_of(game: Json) -> str:
    with checking("a line of games.jsonl"):
        return str(game["match"])


def _ruling(ruling: Json) -> tuple[str, int, str]:
    return ruling["bot"], ruling["version"], ruling["reason"]


def _compare(whose: str, published: Json, recount: Json) -> None:
    """Fields that a later server may add are passed over."""
    for field, derived in recount.items():
        if isinstance(derived, dict):
            _compare(f"{whose}{field}.", published[field], derived)
        elif field not in _TOLERANCES or not _close(published[field], derived, _TOLERANCES[field]):
            expect(whose + field, published[field], derived)


def _close(published: Any, derived: Any, tolerance: float) -> bool:
    pairs = zip(published, derived, strict=True) if isinstance(derived, list) else [(published, derived)]
    return all(abs(theirs - ours) <= tolerance for theirs, ours in pairs)
