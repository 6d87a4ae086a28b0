"""`eights new`."""

import shlex
from pathlib import Path

import click

from eights.cli.common import terminal
from eights.cli.common.options import json_option

STARTER = '''\
"""A Crazy Eights bot. The fewest points win, and you score the cards left in your hand.

    eights play {file} greedy           how good is it?
    eights play {file} greedy --show    one game, move by move
    eights check {file}                 will a server admit it?
    eights submit {file}                send it in
"""

from eights import Move, View

# Globals last for one game, so they are the place for what you learn during it.


def play(view: View) -> Move:
    """Return one of view.legal_moves. You are asked only when there are two or more.

    A card is a string such as "7H" or "TS", with .rank and .suit.
    A move is "7H", "8S:D" (an eight that names diamonds), "draw" or "pass".
    move.card is its card (None for draw and pass), and move.suit the suit that it names.

    view.hand          your cards
    view.top_card      the top discard; view.suit is the suit to follow
    view.hand_sizes    how many cards each seat holds; you are view.seat
    view.totals        each seat's points before this round
    view.history       this round's events: what was played, who had to draw
    view.points(card)  what a card costs if you are caught holding it
    """
    # Keep wild cards for when nothing else fits, and shed the costliest card first.
    plain = [move for move in view.legal_moves if move.card and not move.suit]
    if plain:
        return max(plain, key=lambda move: view.points(move.card))

    # To try first: a wild card should name the suit that you hold most of.
    # Then: which suit did your opponent last have to draw on? When is an eight too costly to keep?
    return view.legal_moves[0]
'''


@click.command()
@click.argument("file", default="bot.py", type=click.Path(path_type=Path))
@json_option
def new(file: Path, as_json: bool) -> None:
    """Write a commented starter bot.

    FILE is bot.py unless you name another. A file that exists is left alone.

    \b
    Examples:
      eights new
      eights new careful.py
    """
    if file.is_dir():
        file /= "bot.py"
    elif file.suffix != ".py":
        file = file.with_name(f"{file.name}.py")
    if file.exists():
        raise click.ClickException(f"{file} exists. Name another file, as in `eights new second.py`.")
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("x", encoding="utf-8") as starter:
        starter.write(
            STARTER.format(file=file.name if file.stem.replace("-", "_").isidentifier() else "FILE")
        )
    if as_json:
        terminal.say_json({"file": str(file)})
    else:
        terminal.say(f"Wrote {file}. Next: eights play {shlex.quote(file.as_posix())} greedy")
