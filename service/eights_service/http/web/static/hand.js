// A card table on which the person's own cards are buttons.

import { CardTable, element } from "./table.js";

export class PlayingTable extends CardTable {
  constructor(felt) {
    super(felt);
    this.hand = this.part("hand", this.places[0]);
  }

  showCards(holder, cards) {
    super.showCards(holder, cards, holder === this.hand ? (card) => this.button(card) : undefined);
  }

  button(card) {
    const button = element("button", "", this.card(card));
    Object.assign(button, { type: "button", disabled: true }).dataset.card = card;
    return button;
  }

  // Lets the cards of these moves be pressed, and marks the card of the one that is advised.
  offer(moves, advised) {
    this.felt.classList.toggle("choosing", moves.length > 0);
    for (const button of this.hand.children) {
      button.disabled = !moves.some((move) => move.startsWith(button.dataset.card));
      button.classList.toggle("advised", Boolean(advised?.startsWith(button.dataset.card)));
    }
  }
}
