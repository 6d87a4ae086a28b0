// A Crazy Eights bot. The fewest points win, and you score the cards left in your hand.
//
//     eights play bot.js greedy           how good is it?
//     eights play bot.js greedy --show    one game, move by move
//     eights check bot.js                 will a server admit it?
//     eights submit bot.js                send it in
//     eights connect -- node bot.js       or play from this machine, with all of Node.js

/// <reference path="./eights.d.ts" />

// In an upload, globals last for one game, so they are the place for what you learn during it.

const USUAL_POINTS = { A: 1, 8: 50, T: 10, J: 10, Q: 10, K: 10, X: 50 };

/**
 * Returns one of view.legal_moves. You are asked only when there are two or more.
 * A move is "7H", "8S:D" (an eight that names diamonds), "draw" or "pass".
 * @param {Eights.View} view
 * @returns {Eights.Move}
 */
function play(view) {
  // Keep wild cards for when nothing else fits, and shed the costliest card first.
  const plain = view.legal_moves.filter((move) => move !== "draw" && move !== "pass" && !move.includes(":"));
  if (plain.length > 0) {
    return plain.reduce((best, move) => (points(view, move) > points(view, best) ? move : best));
  }

  // To try first: a wild card should name the suit that you hold most of.
  // Then: which suit did your opponent last have to draw on? When is an eight too costly to keep?
  return view.legal_moves[0];
}

/** What the card of a move costs, if you are caught holding it. */
function points(view, move) {
  const special = view.rules.points;
  return special[move.slice(0, 2)] ?? special[move[0]] ?? USUAL_POINTS[move[0]] ?? Number(move[0]);
}

// Only under Node.js: a line of JSON comes in with some turns, and a line goes out with their moves.
if (typeof process !== "undefined") {
  console.log = console.error; // Standard output is for the answers.
  import("node:readline").then(async ({ createInterface }) => {
    for await (const line of createInterface({ input: process.stdin })) {
      const { rules, turns } = JSON.parse(line);
      const moves = [];
      for (const turn of turns) moves.push(await play({ ...turn, rules }));
      process.stdout.write(JSON.stringify({ moves }) + "\n");
    }
  });
}
