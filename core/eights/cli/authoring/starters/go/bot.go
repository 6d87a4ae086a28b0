// A Crazy Eights bot. The fewest points win, and you score the cards left in your hand.
//
//	GOOS=wasip1 GOARCH=wasm go build -o bot.wasm bot.go
//	eights play bot.wasm greedy         how good is it?
//	eights check bot.wasm               will a server admit it?
//	eights submit bot.wasm              send it in
//
// That needs Go 1.21 or later. To play from this machine instead, with all that it has:
//
//	eights connect -- go run bot.go
//
// An upload starts afresh for every turn. Print with log.Println, since standard output is for the answers.
package main

import (
	"encoding/json"
	"os"
	"strings"
)

type Turn struct {
	Seat       int      `json:"seat"`
	Hand       []string `json:"hand"`
	TopCard    string   `json:"top_card"`
	Suit       string   `json:"suit"` // To follow; empty when any card may.
	LegalMoves []string `json:"legal_moves"`
	HandSizes  []int    `json:"hand_sizes"`
	Totals     []int    `json:"totals"` // Each seat's points before this round.
	History    []Event  `json:"history"`
}

type Event struct {
	Type string `json:"type"` // "play", "draw", "pass" and so on.
	Seat int    `json:"seat"`
	Card string `json:"card"`
	Suit string `json:"suit"`
}

type Rules struct {
	Points map[string]int `json:"points"`
}

// play returns one of turn.LegalMoves. You are asked only when there are two or more.
// A move is "7H", "8S:D" (an eight that names diamonds), "draw" or "pass".
func play(turn Turn, rules Rules) string {
	// Keep wild cards for when nothing else fits, and shed the costliest card first.
	best, most := turn.LegalMoves[0], -1
	for _, move := range turn.LegalMoves {
		plain := move != "draw" && move != "pass" && !strings.Contains(move, ":")
		if plain && points(move[:2], rules) > most {
			best, most = move, points(move[:2], rules)
		}
	}

	// To try first: a wild card should name the suit that you hold most of.
	// Then: which suit did your opponent last have to draw on? When is an eight too costly to keep?
	return best
}

// points is what a card costs, if you are caught holding it.
func points(card string, rules Rules) int {
	for _, name := range []string{card, card[:1]} {
		if special, found := rules.Points[name]; found {
			return special
		}
	}
	if card[0] == '8' || card[0] == 'X' {
		return 50
	}
	return min(strings.IndexByte("A23456789TJQK", card[0])+1, 10)
}

// A line of JSON comes in with some turns, and a line goes out with their moves.
func main() {
	input, output := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for input.More() {
		var request struct {
			Rules Rules  `json:"rules"`
			Turns []Turn `json:"turns"`
		}
		if err := input.Decode(&request); err != nil {
			panic(err)
		}
		var moves []string
		for _, turn := range request.Turns {
			moves = append(moves, play(turn, request.Rules))
		}
		output.Encode(map[string][]string{"moves": moves})
	}
}
