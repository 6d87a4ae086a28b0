// How much of a game may be shown: all of it, or for a replay without spoilers, only what has been watched.

export class Watched {
  constructor(everything) {
    this.round = everything ? Infinity : 0;
    this.move = 0;
  }

  // The last move of a round that the slider and the list of moves may reach.
  lastMove(number, round) {
    return number < this.round ? round.frames.length - 1 : this.move;
  }

  // Notes a move as watched, and says whether it is a new one.
  reach(number, move, { roundEnd, gameEnd }) {
    if (number < this.round || (number === this.round && move <= this.move)) return false;
    Object.assign(this, { round: number, move });
    document.querySelectorAll(".scores tbody tr").forEach((row, index) => (row.hidden = index >= number - !roundEnd));
    if (gameEnd) {
      for (const part of document.querySelectorAll("[data-spoiler]")) part.hidden = false;
      document.querySelector("[data-until-the-end]").hidden = true;
    }
    return true;
  }
}
