"""`eights practice`."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import click

from eights.cli.common import terminal
from eights.cli.common.json_objects import read_rule_options
from eights.cli.common.server import with_client
from eights.client import ApiError, Client, PracticeGame

_VERBS = {
    "play": "plays",
    "draw": "draws",
    "penalty": "has to take",
    "pass": "passes",
    "skip": "is skipped",
    "reverse": "turns the direction",
}


@click.command()
@click.argument("opponents", nargs=-1)
@click.option("--ruleset", help="A named ruleset.  [default: classic]")
@click.option("--rules", help="Options over the ruleset, as JSON or a file.")
@click.option("--resume", metavar="GAME", help="Go on with a game.")
@click.option("--list", "listing", is_flag=True, help="List the bots that you may play.")
@click.option("--open", "to_open", metavar="BOT", help="Let others play this bot.")
@click.option("--close", "to_close", metavar="BOT", help="Stop letting them.")
@with_client
def practice(
    client: Client,
    opponents: tuple[str, ...],
    ruleset: str | None,
    rules: str | None,
    resume: str | None,
    listing: bool,
    to_open: str | None,
    to_close: str | None,
) -> None:
    """Play a game yourself, against bots on the server.

    Type a legal move, or press Enter for the only one. "hint NAME" asks what that bot would play, and "quit"
    leaves the game for later.

    \b
    Examples:
      eights practice
      eights practice mine counter --ruleset pesten
      eights practice --open mine
    """
    if sum(map(bool, (opponents or ruleset or rules, resume, listing, to_open, to_close))) > 1:
        raise click.UsageError("Give only one of a new game's terms, --resume, --list, --open and --close.")
    if listing:
        terminal.show(terminal.table(("Bot", "Owner"), ((each, each.owner) for each in client.opponents())))
    elif bot := to_open or to_close:
        client.open_to_practice(bot, bool(to_open))
        terminal.say(f"Others may {'now' if to_open else 'no longer'} play {bot}.")
    elif resume:
        _Session(client, client.practice(resume, wait=math.inf)).play()
    else:
        options = read_rule_options(rules) if rules else None
        game = client.start_practice(opponents or ["greedy"], ruleset=ruleset, rules=options, wait=math.inf)
        _Session(client, game).play()


class _Session:
    """Tells each event once, and asks for the person's moves."""

    def __init__(self, client: Client, game: PracticeGame) -> None:
        self._client = client
        self._game = game
        self._names = ["you", *(f"{each.bot} ({seat})" for seat, each in enumerate(game.opponents, 1))]
        self._round = game.view["round"]
        self._events_told = 0
        self._faults_told = 0

    def play(self) -> None:
        self._tell_news()
        while not self._game.over:
            if not self._take_a_turn():
                terminal.say(f"Go on later with: eights practice --resume {self._game.id}")
                return
            self._tell_news()
        winners = " and ".join(self._names[seat] for seat in self._game.winners)
        terminal.say(f"The game is over. Winner: {winners}.", "bold")

    def _take_a_turn(self) -> bool:
        """False if the person leaves."""
        view = self._game.view
        legal = view["legal_moves"]
        owed = f", you owe {view['debt']}" if view["debt"] else ""
        terminal.say(f"Cards: {self._by_seat(view['hand_sizes'])}")
        terminal.say(f"On top {view['top_card']}, suit {view['suit'] or 'any'}{owed}.")
        terminal.say(f"Your hand: {' '.join(view['hand'])}", "bold")
        while True:
            try:
                typed = click.prompt(
                    f"Move ({', '.join(legal)})", legal[0] if len(legal) == 1 else None
                ).strip()
            except click.Abort:
                return False
            word, _, bot = typed.partition(" ")
            if word.lower() == "quit":
                return False
            try:
                if word.lower() != "hint":
                    self._game = self._client.practice_move(self._game, typed, wait=math.inf)
                    return True
                if hint := self._client.practice_hint(self._game, bot.strip() or "counter").hint:
                    terminal.say(f"{hint.bot} says: {hint.move or hint.fault or 'nothing yet'}")
            except ApiError as refusal:
                if refusal.status not in (403, 422):
                    raise
                terminal.note(" ".join(refusal.errors.values()) or refusal.detail)

    def _tell_news(self) -> None:
        game = self._game
        if game.over or game.view["round"] > self._round:
            for ended in self._client.practice_rounds(game.id)[self._round - 1 :]:
                self._tell_events(ended.events)
                terminal.say(f"Round {self._round} is over. Totals: {self._by_seat(ended.totals)}\n", "cyan")
                self._round, self._events_told = self._round + 1, 0
        if not game.over:
            self._tell_events(game.view["history"])
        for fault in game.faults[self._faults_told :]:
            terminal.note(f"{self._names[fault.seat]} has forfeited ({fault.cause}). A stand-in plays on.")
        self._faults_told = len(game.faults)

    def _tell_events(self, events: Sequence[Mapping[str, Any]]) -> None:
        for event in events[self._events_told :]:
            if event["type"] == "reshuffle":
                terminal.say("  The discards are shuffled into a new stock.", "dim")
                continue
            naming = f"naming {event['suit']}" if "suit" in event else None
            words = (
                _VERBS[event["type"]],
                event.get("card"),
                naming,
                event.get("announced") and "(last card)",
            )
            terminal.say(f"  {self._names[event['seat']]}: {' '.join(filter(None, words))}", "dim")
        self._events_told = len(events)

    def _by_seat(self, numbers: Sequence[int]) -> str:
        return ", ".join(f"{name} {number}" for name, number in zip(self._names, numbers, strict=True))
