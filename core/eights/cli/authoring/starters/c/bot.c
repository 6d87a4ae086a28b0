// A Crazy Eights bot. The fewest points win, and you score the cards left in your hand.
//
//     clang --target=wasm32-wasi -O2 -g bot.c -o bot.wasm
//     eights play bot.wasm greedy         how good is it?
//     eights check bot.wasm               will a server admit it?
//     eights submit bot.wasm              send it in
//
// That needs the WASI SDK's clang, or on Debian and Ubuntu: apt install clang lld wasi-libc libclang-rt-dev-wasm32
// To play from this machine instead, with all that it has:
//
//     cc -O2 bot.c -o bot && eights connect -- ./bot
//
// An upload starts afresh for every turn. Print to stderr, since standard output is for the answers.

#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "json.h"

// What a card costs, if you are caught holding it.
static int points(const char *card, Json rules) {
    Json special = json_get(rules, "points");
    char name[] = {card[0], card[1], 0}, rank[] = {card[0], 0};
    if (json_get(special, name)) return atoi(json_get(special, name));
    if (json_get(special, rank)) return atoi(json_get(special, rank));
    if (strchr("8X", card[0])) return 50;
    return card[0] == 'A' ? 1 : strchr("TJQK", card[0]) ? 10 : card[0] - '0';
}

// Returns one of the turn's legal_moves. You are asked only when there are two or more.
// A move is "7H", "8S:D" (an eight that names diamonds), "draw" or "pass".
//
// A turn also has hand, top_card, suit, seat, hand_sizes, totals, history and more.
static Json play(Json turn, Json rules) {
    // Keep wild cards for when nothing else fits, and shed the costliest card first.
    Json first = json_first(json_get(turn, "legal_moves")), best = first;
    int most = -1;
    for (Json move = first; move; move = json_next(move)) {
        const char *card = move + 1;  // After its quote.
        int plain = !json_is(move, "draw") && !json_is(move, "pass") && card[2] != ':';
        if (plain && points(card, rules) > most) {
            best = move;
            most = points(card, rules);
        }
    }

    // To try first: a wild card should name the suit that you hold most of.
    // Then: which suit did your opponent last have to draw on? When is an eight too costly to keep?
    return best;
}

// A line of JSON comes in with some turns, and a line goes out with their moves.
int main(void) {
    char *request = NULL;
    size_t room = 0;
    while (getline(&request, &room, stdin) > 0) {
        Json rules = json_get(request, "rules");
        const char *comma = "";
        printf("{\"moves\": [");
        for (Json turn = json_first(json_get(request, "turns")); turn; turn = json_next(turn)) {
            Json move = play(turn, rules);
            printf("%s%.*s", comma, json_length(move), move);
            comma = ", ";
        }
        printf("]}\n");
        fflush(stdout);
    }
    return 0;
}
