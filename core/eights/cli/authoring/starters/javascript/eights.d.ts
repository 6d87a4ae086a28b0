// What a Crazy Eights bot is shown, for editors and TypeScript. It needn't be uploaded.
declare namespace Eights {
  type Suit = "C" | "D" | "H" | "S";
  /** A rank (A, 2 to 9, T, J, Q or K) and a suit, such as "7H" or "TS". A joker is "XX". */
  type Card = string;
  /** "7H", "8S:H" (a wild card, and the suit that it names), "draw" or "pass". "7H!" announces a last card. */
  type Move = string;
  type Play = (view: View) => Move | Promise<Move>;

  interface View {
    /** The same for all of this seat's turns in one game. */
    game: string;
    /** How many times this seat has been asked in the game, from 1. */
    turn: number;
    /** Yours, from 0. */
    seat: number;
    dealer: number;
    /** From 1. */
    round: number;
    hand: Card[];
    top_card: Card;
    /** The suit to follow, or null when any card may follow. */
    suit: Suit | null;
    /** Two or more. */
    legal_moves: Move[];
    /** By seat. */
    hand_sizes: number[];
    /** Each seat's points before this round. */
    totals: number[];
    /** Cards left to draw before a reshuffle. */
    stock_size: number;
    /** With 1, the next seat is `seat + 1`. */
    direction: 1 | -1;
    /** Cards drawn so far this turn. */
    drawn: number;
    /** Cards owed. */
    debt: number;
    /** This round's first discard. */
    starter: Card;
    /** This round's events so far. */
    history: Event[];
    /** The top card is the last. */
    discard_pile: Card[];
    rules: Rules;
  }

  interface Event {
    type: "play" | "draw" | "penalty" | "pass" | "skip" | "reverse" | "reshuffle";
    /** A reshuffle has none. */
    seat?: number;
    /** Another seat's draw or penalty has none. */
    card?: Card;
    /** What a wild card named. */
    suit?: Suit;
    announced?: true;
    /** On the later cards of a run. */
    run?: true;
  }

  interface Rules {
    hand_size: number;
    decks: number;
    extra_cards: Card[];
    /** The most cards drawn in a turn. */
    draw_limit: number | null;
    play_after_draw: "must" | "may";
    voluntary_draw: boolean;
    reshuffle: boolean;
    /** With null, the game is one round. */
    target_score: number | null;
    /** By card or by rank, where it isn't the usual: 1 for an ace, 10 for a picture, 50 for an 8 or a joker. */
    points: Record<string, number | undefined>;
    /** By card or by rank. */
    effects: Record<string, Effect | undefined>;
    starter_effect: boolean;
    pairs: boolean;
    last_card_penalty: number;
    special_finish_penalty: number;
    max_plays: number;
  }

  interface Effect {
    wild?: boolean;
    skip?: boolean;
    reverse?: boolean;
    again?: boolean;
    /** Cards that the next player owes. */
    draw?: number;
    keeps_turn?: boolean;
    stacks?: boolean;
    blockable?: boolean;
    blocks?: boolean;
    unload?: boolean;
  }
}
