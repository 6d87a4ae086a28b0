// A game against bots: shows the others' moves one by one, and then offers the person theirs.
// The server says which moves are legal; nothing here knows a rule.

import { PlayingTable } from "./hand.js";
import { fetchText } from "./network.js";
import { showPosition } from "./position.js";
import { element } from "./table.js";

const PERSON = 0;
const SLIDE_MS = 220;
const POLL_MS = { first: 150, most: 2000 };
const FETCH_SECONDS = 15;

const page = document.getElementById("practice");
const table = new PlayingTable(page.querySelector(".felt"));
const part = (name) => table.part(name);
const control = (name) => page.querySelector(`[data-control="${name}"]`);
const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

let state = null;
let shownMove = 0;
let busy = true;
let wildCard = null;
let byKeyboard = false;

async function ask(path, round, fields) {
  const body = fields && new URLSearchParams({ ...fields, form_token: page.querySelector("[name=form_token]").value });
  const { response, text } = await fetchText(`${page.dataset.game}/${path}?round=${round}`, FETCH_SECONDS, body ? { method: "POST", body } : {});
  if (response.ok) return JSON.parse(text);
  const reason = new DOMParser().parseFromString(text, "text/html").querySelector("main p")?.textContent;
  throw Object.assign(new Error(reason), { status: response.status });
}

async function read(round) {
  for (;;) {
    try {
      const fresh = await ask("state", round);
      document.getElementById("stale").hidden = true;
      return fresh;
    } catch (error) {
      // Deleted, or signed out: show the page that says so.
      if ([401, 403, 404].includes(error.status)) location.reload();
      document.getElementById("stale").hidden = false;
      await sleep(POLL_MS.most);
    }
  }
}

function draw(move) {
  shownMove = move;
  table.reserveHandSpace(state.round);
  table.draw(state.round, move, PERSON);
  const told = state.round.frames.slice(0, move + 1).map((frame) => element("li", "", [frame.caption, ...frame.faults].join(" ")));
  control("moves").replaceChildren(...told);
  control("moves").scrollTop = control("moves").scrollHeight;
}

// Shows what has happened since the move on show, until it is up to the person again.
async function catchUp() {
  for (let wait = POLL_MS.first; ; wait = Math.min(1.5 * wait, POLL_MS.most)) {
    while (shownMove < state.round.frames.length - 1) {
      const frame = state.round.frames[shownMove + 1];
      const pause = Number(control("speed").value);
      if (pause && (frame.actor !== PERSON || frame.taken)) await sleep(frame.taken ? pause / 2 : pause);
      draw(shownMove + 1);
      if (pause) table.animate(frame, SLIDE_MS);
    }
    if (!state.thinking || state.round.points || state.legal_moves.length) return draw(state.round.frames.length - 1);
    part("prompt").textContent = state.absent.length ? `Waiting for ${state.absent.join(" and ")} to connect…` : "A bot is thinking…";
    await sleep(wait);
    state = await read(state.number);
  }
}

function legalMoves() {
  return busy || state.round.points ? [] : state.legal_moves;
}

function prompt(moves) {
  if (busy) return "";
  if (state.round.points) return (state.number === state.latest && state.outcome) || `Round ${state.number} is over.`;
  if (wildCard) return "Name a suit:";
  if (state.thinking) return "Your move. The hint is on its way.";
  return state.hint?.text ?? (moves.some((move) => !["draw", "pass"].includes(move)) ? "Your move." : "No card of yours can be played.");
}

function offer(problem) {
  const moves = legalMoves();
  const roundOver = !busy && state.round.points !== null;
  table.offer(wildCard ? [] : moves, wildCard ?? (moves.length ? state.hint?.move : null));
  part("prompt").textContent = problem || prompt(moves);
  part("suits").hidden = !wildCard;
  part("calling").hidden = !moves.some((move) => move.endsWith("!"));
  for (const button of page.querySelectorAll("[data-move]")) button.hidden = wildCard || !moves.includes(button.dataset.move);
  const { debt } = state.round.frames.at(-1);
  page.querySelector("[data-move=draw]").textContent = debt ? `Take ${debt} ${debt === 1 ? "card" : "cards"}` : "Draw";
  part("next").hidden = !(roundOver && state.number < state.latest);
  for (const link of page.querySelectorAll("[data-part=end]")) link.hidden = !(roundOver && state.number === state.latest);
  control("hint").disabled = control("copy-position").disabled = moves.length === 0;
  page.setAttribute("aria-busy", busy);
  if (byKeyboard && !busy) pressable()[0]?.focus({ preventScroll: true });
}

function pressable() {
  return [...table.felt.querySelectorAll("button:enabled, a")].filter((each) => each.offsetParent);
}

// Nothing can be pressed while `change` runs. If it is refused, the game is shown as it really stands.
async function act(change) {
  if (busy) return;
  [busy, wildCard] = [true, null];
  offer();
  const problem = await change().then(() => null, async (error) => {
    state = await read(state.number);
    return error.status ? error.message : "The server didn't answer. This is how the game stands.";
  });
  await catchUp();
  busy = false;
  offer(problem);
  awaitHint(state);
}

// A hint may be long in coming, so the person can move meanwhile. Doing anything ends the wait.
async function awaitHint(asked) {
  for (let wait = POLL_MS.first; asked.thinking && state === asked; wait = Math.min(1.5 * wait, POLL_MS.most)) {
    await sleep(wait);
    const fresh = await read(asked.number);
    if (busy || state !== asked || fresh.step !== asked.step) return;
    if (fresh.thinking) continue;
    state = fresh;
    offer();
  }
}

function play(move) {
  const called = part("call").checked && legalMoves().includes(`${move}!`);
  part("call").checked = false;
  act(async () => (state = await ask("moves", state.number, { move: called ? `${move}!` : move, step: state.step })));
}

function chooseCard(card) {
  wildCard = legalMoves().some((move) => move.startsWith(`${card}:`)) ? card : null;
  if (wildCard) offer();
  else play(card);
}

table.felt.addEventListener("click", ({ target }) => {
  const { card, suit, move, part: name } = target.closest("button:enabled")?.dataset ?? {};
  if (card) chooseCard(card);
  else if (suit) play(`${wildCard}:${suit}`);
  else if (move) play(move);
  else if (name === "cancel") {
    wildCard = null;
    offer();
  } else if (name === "next") {
    act(async () => {
      state = await read(state.number + 1);
      draw(0);
    });
  }
});
control("hint").addEventListener("click", () => act(async () => (state = await ask("hint", state.number, { bot: control("adviser").value }))));
control("copy-position").addEventListener("click", () => showPosition(state.python));

document.addEventListener("pointerdown", () => (byKeyboard = false));
document.addEventListener("keydown", (event) => {
  byKeyboard = true;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!step || event.altKey || event.metaKey || event.target.closest("select, dialog")) return;
  event.preventDefault();
  const all = pressable();
  all.at((all.indexOf(document.activeElement) + step) % all.length)?.focus();
}, { capture: true });

state = await read("");
draw(state.step === 0 ? 0 : state.round.frames.length - 1);
busy = false;
act(async () => {});
