// An HTTP bot in plain Node.js, with no packages. It plays from its longest suit and keeps its wild cards.
//
//     export EIGHTS_BOT_SECRET=whsec_$(openssl rand -base64 32)
//     node server.js &
//     eights submit http://127.0.0.1:8809/ --name my-endpoint
//
// PORT and HOST say where it listens. Without EIGHTS_BOT_SECRET it answers anyone.

const crypto = require("node:crypto");
const http = require("node:http");

const KEY = Buffer.from((process.env.EIGHTS_BOT_SECRET ?? "").replace(/^whsec_/, ""), "base64");

// Pick one of turn.legal_moves, which look like "7H", "8S:D", "draw" and "pass".
function choose(turn) {
  const held = (suit) => turn.hand.filter((card) => card[1] === suit).length;
  const merit = (move) => {
    if (move === "draw" || move === "pass") return -1;
    if (move.includes(":")) return held(move[3]); // a wild card, and the suit that it names
    return 1000 + held(move[1]);
  };
  return turn.legal_moves.reduce((best, move) => (merit(move) > merit(best) ? move : best));
}

// Check a Standard Webhooks signature, made in the last five minutes.
function isSigned(headers, body) {
  const sent = headers["webhook-timestamp"];
  if (!(Math.abs(Date.now() / 1000 - Number(sent)) <= 300)) return false;
  const hmac = crypto.createHmac("sha256", KEY).update(`${headers["webhook-id"]}.${sent}.`).update(body);
  const expected = Buffer.from(`v1,${hmac.digest("base64")}`);
  return (headers["webhook-signature"] ?? "")
    .split(" ")
    .map((signature) => Buffer.from(signature))
    .some((given) => given.length === expected.length && crypto.timingSafeEqual(given, expected));
}

function answer(headers, body) {
  if (KEY.length > 0 && !isSigned(headers, body)) return [401, { error: "bad signature" }];
  try {
    return [200, { moves: JSON.parse(body).turns.map(choose) }];
  } catch (error) {
    console.error(error);
    return [500, { error: error.message }];
  }
}

const server = http.createServer((request, response) => {
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", () => {
    const [status, document] = answer(request.headers, Buffer.concat(chunks));
    response.statusCode = status;
    response.setHeader("Content-Type", "application/json");
    response.end(JSON.stringify(document));
  });
});

const host = process.env.HOST ?? "127.0.0.1";
server.listen(Number(process.env.PORT ?? 8809), host, () => {
  console.log(`Listening on http://${host}:${server.address().port}/`);
});
