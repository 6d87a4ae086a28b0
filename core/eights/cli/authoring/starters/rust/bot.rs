// A Crazy Eights bot. The fewest points win, and you score the cards left in your hand.
//
//     rustup target add wasm32-wasip1     once
//     rustc -O -C strip=debuginfo --target wasm32-wasip1 bot.rs -o bot.wasm
//     eights play bot.wasm greedy         how good is it?
//     eights check bot.wasm               will a server admit it?
//     eights submit bot.wasm              send it in
//
// Before Rust 1.78 the target is called wasm32-wasi. To play from this machine instead, with all that it has:
//
//     rustc -O bot.rs && eights connect -- ./bot
//
// An upload starts afresh for every turn. Print with eprintln!, since standard output is for the answers.

mod json;

use json::Json;
use std::io::{self, BufRead, Write};

/// Returns one of the turn's legal_moves. You are asked only when there are two or more.
/// A move is "7H", "8S:D" (an eight that names diamonds), "draw" or "pass".
///
/// A turn also has hand, top_card, suit, seat, hand_sizes, totals, history and more.
fn play<'a>(turn: Json<'a>, rules: Json) -> &'a str {
    let moves: Vec<&str> = turn.get("legal_moves").items().map(Json::text).collect();

    // Keep wild cards for when nothing else fits, and shed the costliest card first.
    let plain = moves.iter().filter(|each| !matches!(**each, "draw" | "pass") && !each.contains(':'));
    let special = rules.get("points");
    if let Some(costliest) = plain.min_by_key(|each| -points(&each[..2], special)) {
        return costliest;
    }

    // To try first: a wild card should name the suit that you hold most of.
    // Then: which suit did your opponent last have to draw on? When is an eight too costly to keep?
    moves[0]
}

/// What a card costs, if you are caught holding it.
fn points(card: &str, special: Json) -> i64 {
    let rank = &card[..1];
    special.get(card).number().or(special.get(rank).number()).unwrap_or(match rank {
        "A" => 1,
        "8" | "X" => 50,
        _ => rank.parse().unwrap_or(10),
    })
}

/// A line of JSON comes in with some turns, and a line goes out with their moves.
fn main() -> io::Result<()> {
    for line in io::stdin().lock().lines() {
        let line = line?;
        let request = Json(&line);
        let rules = request.get("rules");
        let moves: Vec<&str> = request.get("turns").items().map(|turn| play(turn, rules)).collect();
        io::stdout().write_all(format!("{{\"moves\": {:?}}}\n", moves).as_bytes())?;
        io::stdout().flush()?;
    }
    Ok(())
}
