// The replay's controls: which round and move is on show, and how one gets to another.

import { fetchText } from "./network.js";
import { showPosition } from "./position.js";
import { Watched } from "./spoilers.js";
import { CardTable, captionFor, element } from "./table.js";

const SLIDE_MS = 220;
const ROUND_END_PAUSES = 3;
const ADDRESS_EVERY_MS = 350;
const FETCH_SECONDS = 20;

const replay = document.getElementById("replay");
const control = (name) => replay.querySelector(`[data-control="${name}"]`);
const table = new CardTable(replay.querySelector(".felt"));
const roundCount = Number(replay.dataset.rounds);
const spoilers = !("noSpoilers" in replay.dataset);
const watched = new Watched(spoilers);
const rounds = new Map();

// `wanted` runs ahead of `shown` while a round is being fetched.
let wanted = null;
let shown = null;
let timer = null;

const clamp = (value, low, high) => Math.min(Math.max(Math.trunc(value) || 0, low), high);
const viewer = () => (control("seat").value === "" ? null : Number(control("seat").value));
const playing = () => control("play").getAttribute("aria-pressed") === "true";
const atRoundEnd = () => shown.move === shown.round.frames.length - 1;
const atGameEnd = () => shown.number === roundCount && atRoundEnd();

function fetchRound(number) {
  if (!rounds.has(number)) {
    const round = fetchText(`${replay.dataset.game}/rounds/${number}`, FETCH_SECONDS).then(({ response, text }) => {
      if (!response.ok) throw new Error(response.statusText);
      return JSON.parse(text);
    });
    rounds.set(number, round);
    round.catch(() => rounds.delete(number));
  }
  return rounds.get(number);
}

function linkTo(number, move) {
  const options = `${viewer() === null ? "" : `&seat=${viewer()}`}${spoilers ? "" : "&spoilers=no"}`;
  return `${replay.dataset.game}?round=${number}&move=${move}${options}`;
}

function listMoves({ number, round }) {
  const frames = round.frames.slice(0, watched.lastMove(number, round) + 1);
  const { options } = control("round");
  while (options.length < Math.min(watched.round, roundCount)) options.add(new Option(`Round ${options.length + 1}`, options.length + 1));
  control("moves").replaceChildren(...frames.map((frame, move) => {
    const notes = frame.faults.map((fault) => element("span", "forfeit", fault));
    const link = element("a", "", element("span", "", captionFor(frame, viewer())), ...notes);
    Object.assign(link, { href: linkTo(number, move), tabIndex: -1 });
    Object.assign(link.dataset, { round: number, move });
    return element("li", "", link);
  }));
  control("fault-marks").replaceChildren(...frames.flatMap((frame, move) => {
    if (!frame.faults.length) return [];
    const mark = document.createElementNS(control("fault-marks").namespaceURI, "circle");
    const place = { cx: `${(100 * move) / Math.max(frames.length - 1, 1)}%`, cy: 4, r: 4 };
    for (const [name, value] of Object.entries(place)) mark.setAttribute(name, value);
    return [mark];
  }));
}

function markCurrent(nodes, index) {
  [...nodes].forEach((node, at) => (at === index ? node.setAttribute("aria-current", "step") : node.removeAttribute("aria-current")));
}

function draw() {
  const { number, round, move } = shown;
  const last = watched.lastMove(number, round);
  table.draw(round, move, viewer());
  control("round").value = number;
  Object.assign(control("scrub"), { max: last, value: move });
  control("position").textContent = spoilers ? `${move} / ${last}` : `Move ${move}`;
  markCurrent(document.querySelectorAll(".scores tbody tr"), number - 1);
  const list = control("moves");
  markCurrent(list.querySelectorAll("a"), move);
  list.scrollTop = list.children[move].offsetTop - list.clientHeight / 2;
}

// Browsers refuse a flood of history changes, so the address follows a few times a second.
let addressTimer = null;
function updateAddress() {
  addressTimer ??= setTimeout(() => {
    addressTimer = null;
    history.replaceState(null, "", linkTo(shown.number, shown.move));
  }, ADDRESS_EVERY_MS);
}

async function go(number, move, { slide = false, address = true } = {}) {
  const request = (wanted = { number: clamp(number, 1, roundCount) });
  const round = await fetchRound(request.number).catch(() => null);
  if (wanted !== request) return;
  control("trouble").hidden = round !== null;
  if (!round) return pause();
  const newRound = shown?.round !== round;
  shown = { number: request.number, round, move: clamp(move, 0, round.frames.length - 1) };
  const newMove = watched.reach(shown.number, shown.move, { roundEnd: atRoundEnd(), gameEnd: atGameEnd() });
  if (newRound) table.reserveHandSpace(round);
  if (newRound || newMove) listMoves(shown);
  draw();
  if (slide) table.animate(round.frames[shown.move], Math.min(SLIDE_MS, control("speed").value));
  if (address) updateAddress();
}

async function forward() {
  if (!atRoundEnd()) await go(shown.number, shown.move + 1, { slide: true });
  else if (!atGameEnd()) await go(shown.number + 1, 0);
}

function back() {
  if (shown.move > 0) go(shown.number, shown.move - 1);
  else if (shown.number > 1) go(shown.number - 1, Infinity);
}

function setPlaying(on) {
  clearTimeout(timer);
  control("play").setAttribute("aria-pressed", on);
  // A screen reader can't keep up with a running replay.
  table.part("caption").setAttribute("aria-live", on ? "off" : "polite");
}

function pause() {
  setPlaying(false);
}

async function tick(step = forward) {
  await step();
  if (atGameEnd()) pause();
  clearTimeout(timer);
  if (playing()) timer = setTimeout(tick, control("speed").value * (atRoundEnd() ? ROUND_END_PAUSES : 1));
}

function playOrPause() {
  if (playing()) return pause();
  setPlaying(true);
  tick(atGameEnd() ? () => go(1, 0) : forward);
}

const ACTIONS = {
  back,
  forward,
  "previous-round": () => go(shown.move > 0 ? shown.number : shown.number - 1, 0),
  "next-round": () => (shown.number < roundCount ? go(shown.number + 1, 0) : go(roundCount, Infinity)),
  start: () => go(shown.number, 0),
  end: () => go(shown.number, Infinity),
};
const KEYS = { ArrowLeft: "back", ArrowRight: "forward", "[": "previous-round", "]": "next-round", Home: "start", End: "end", " ": "play" };

function act(action) {
  if (!shown) return;
  if (action === "play") return playOrPause();
  pause();
  ACTIONS[action]();
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-action]");
  if (button) act(button.dataset.action);
  const link = event.target.closest("a[data-round]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  pause();
  go(Number(link.dataset.round), Number(link.dataset.move));
  if (!replay.contains(link)) replay.scrollIntoView({ block: "nearest" });
});

// A control that was reached with Tab keeps the keys that work it. One that was clicked gives them back.
let tabbing = false;
document.addEventListener("pointerdown", () => (tabbing = false));

document.addEventListener("keydown", (event) => {
  tabbing ||= event.key === "Tab";
  const action = KEYS[event.key];
  const shortcut = event.metaKey || (event.ctrlKey || event.altKey) && !"[]".includes(event.key);
  const focused = event.target.closest(event.key === " " ? "button, select, summary" : "select");
  if (!action || shortcut || event.target.closest("dialog") || (focused && tabbing)) return;
  focused?.blur();
  event.preventDefault();
  act(action);
});

control("scrub").addEventListener("input", (event) => {
  pause();
  go(Number(control("round").value), event.target.valueAsNumber);
});
control("round").addEventListener("change", (event) => go(Number(event.target.value), 0));
control("seat").addEventListener("change", () => {
  if (!shown) return;
  listMoves(shown);
  draw();
  updateAddress();
});
control("copy").addEventListener("click", async ({ currentTarget: button }) => {
  if (!shown) return;
  const link = new URL(linkTo(shown.number, shown.move), location).href;
  try {
    await navigator.clipboard.writeText(link);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy link"), 1500);
  } catch {
    // A page served over plain HTTP has no clipboard.
    prompt("The link to this move:", link);
  }
});
control("copy-position").addEventListener("click", async () => {
  if (!shown) return;
  pause();
  const address = `${replay.dataset.game}/rounds/${shown.number}/positions/${shown.move}`;
  const answer = await fetchText(address, FETCH_SECONDS).catch(() => null);
  showPosition(answer?.response.ok ? JSON.parse(answer.text).python : "# It couldn't be fetched. Try again.");
});

const query = new URLSearchParams(location.search);
if ([...control("seat").options].some((option) => option.value === query.get("seat"))) control("seat").value = query.get("seat");
go(Number(query.get("round")), Number(query.get("move")), { address: false });
