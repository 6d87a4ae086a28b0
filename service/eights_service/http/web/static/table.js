// Draws one frame of a round on the card table. The server works out what a frame holds; nothing here knows a rule.

const SVG = "http://www.w3.org/2000/svg";
const SUITS = { C: "Clubs", D: "Diamonds", H: "Hearts", S: "Spades" };
const RANKS = { A: "Ace", T: "10", J: "Jack", Q: "Queen", K: "King" };

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function cardName(card) {
  if (card === "back") return "Face-down card";
  return card === "XX" ? "Joker" : `${RANKS[card[0]] ?? card[0]} of ${SUITS[card[1]].toLowerCase()}`;
}

export class CardTable {
  constructor(felt) {
    this.felt = felt;
    this.places = [...felt.querySelectorAll(".place")].sort((a, b) => a.dataset.seat - b.dataset.seat);
  }

  part(name, within = this.felt) {
    return within.querySelector(`[data-part="${name}"]`);
  }

  picture(symbol) {
    const svg = document.createElementNS(SVG, "svg");
    svg.appendChild(document.createElementNS(SVG, "use")).setAttribute("href", `${this.felt.dataset.deck}#${symbol}`);
    return svg;
  }

  card(card) {
    const svg = this.picture(`card-${card}`);
    svg.classList.add("card");
    svg.dataset.card = card;
    svg.setAttribute("role", "img");
    svg.setAttribute("aria-label", cardName(card));
    return svg;
  }

  // Keeps the elements of cards that stay, since a browser may blink while it draws a new one.
  showCards(holder, cards, make = (card) => this.card(card)) {
    const spare = [...holder.children];
    holder.replaceChildren(...cards.map((card) => {
      const index = spare.findIndex((held) => held.dataset.card === card);
      return index < 0 ? make(card) : spare.splice(index, 1)[0];
    }));
  }

  reserveHandSpace(round) {
    this.places.forEach((place, seat) => {
      const most = round.frames.reduce((size, frame) => Math.max(size, frame.hands[seat].length), 0);
      this.part("room", place).replaceChildren(...Array.from({ length: most }, () => element("span", "")));
    });
  }

  // `viewer` is the one seat whose cards are face up, or null for all.
  draw(round, move, viewer) {
    const frame = round.frames[move];
    this.places.forEach((place, seat) => this.drawPlace(place, seat, round, move, viewer));
    this.showCards(this.part("stock"), frame.stock ? ["back"] : []);
    this.showCards(this.part("pile"), frame.pile_top);
    this.part("stock-size").textContent = frame.stock;
    this.part("pile-size").textContent = frame.pile;
    this.drawSigns(frame);
    const notes = frame.faults.map((fault) => element("span", "mark forfeit", fault));
    this.part("caption").replaceChildren(captionFor(frame, viewer), " ", ...notes);
  }

  drawPlace(place, seat, round, move, viewer) {
    const frame = round.frames[move];
    const over = round.points !== null && move === round.frames.length - 1;
    const open = viewer === null || viewer === seat || over;
    const cards = frame.hands[seat];
    const hand = this.part("hand", place);
    this.showCards(hand, open ? cards : cards.map(() => "back"));
    const taken = frame.actor === seat && frame.taken ? (open ? cards.indexOf(frame.taken) : cards.length - 1) : -1;
    [...hand.children].forEach((card, index) => card.classList.toggle("fresh", index === taken));

    const total = round.totals_before[seat] + (over ? round.points[seat] : 0);
    const marks = [element("span", "", `${cards.length} ${cards.length === 1 ? "card" : "cards"} · game total ${total}`)];
    if (over) marks.push(element("span", "mark turn", `+${round.points[seat]} this round`));
    else if (seat === round.dealer) marks.push(element("span", "mark", "dealer"));
    if (frame.forfeited.includes(seat)) marks.push(element("span", "mark forfeit", "stand-in"));
    this.part("marks", place).replaceChildren(...marks);
    this.part("turn", place).hidden = seat !== frame.mover;
    place.classList.toggle("moving", seat === frame.mover);
  }

  drawSigns(frame) {
    const suit = this.part("suit");
    suit.classList.toggle("named", frame.named);
    if (frame.suit) suit.replaceChildren(this.picture(`suit-${frame.suit}`), `${SUITS[frame.suit]} ${frame.named ? "named" : "to follow"}`);
    else suit.replaceChildren("Any card");
    // While cards are owed only an answer may be played, whatever its suit.
    suit.hidden = frame.mover === null || (frame.debt > 0 && !frame.named);

    const direction = this.part("direction");
    direction.classList.toggle("backwards", frame.direction < 0);
    direction.lastElementChild.textContent = frame.direction < 0 ? "Anticlockwise" : "Clockwise";

    const debt = this.part("debt");
    debt.hidden = !frame.debt;
    debt.textContent = `${frame.debt} ${frame.debt === 1 ? "card" : "cards"} owed`;
  }

  // Slides the card that just moved from where it came.
  animate(frame, duration) {
    if (frame.actor === null || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const hand = this.part("hand", this.places[frame.actor]);
    const [card, source] = frame.laid ? [this.part("pile").lastElementChild, hand] : [hand.querySelector(".fresh"), this.part("stock")];
    if (!card) return;
    const [from, to] = [source, card].map((node) => node.getBoundingClientRect());
    const offset = `${from.x + (from.width - to.width) / 2 - to.x}px ${from.y - to.y}px`;
    card.animate({ translate: [offset, "0 0"] }, { duration, easing: "ease-out" });
  }
}

export function captionFor(frame, viewer) {
  return viewer === null || viewer === frame.actor ? frame.caption : frame.public_caption;
}
