// The main job through the types that openapi-typescript generates, with no cast and no `any`.
import assert from "node:assert/strict";
import createClient from "openapi-fetch";
import type { components, paths } from "./eights.js";

type Schemas = components["schemas"];

const client = createClient<paths>({
  baseUrl: process.env.EIGHTS_URL,
  headers: { Authorization: `Bearer ${process.env.EIGHTS_TOKEN}` },
});

function dataOf<T>(answer: { data?: T; error?: Schemas["Problem"] }): T {
  assert(answer.data !== undefined, answer.error?.detail);
  return answer.data;
}

const source = "def play(view):\n    return view.legal_moves[0]\n";
const bot = dataOf(await client.POST("/v1/bots", { params: { query: { wait: 60 } }, body: { name: "typed", source } }));
assert.equal(bot.status, "ready");

const body: Schemas["NewTournament"] = {
  name: "First cup",
  entrants: [bot.name, "greedy", "random"],
  games_per_match: 10,
  rules: { target_score: 50, effects: { Q: { skip: true } }, points: { K: null } },
};
const forecast = dataOf(await client.POST("/v1/forecasts", { body }));
assert.equal(forecast.games, 30);

const cup = dataOf(await client.POST("/v1/tournaments", { body }));
const handSize: number = cup.rules.hand_size;
assert.deepEqual([handSize, cup.rules.effects["Q"].skip], [5, true]);

const path = { id: cup.id };
const standings = dataOf(await client.GET("/v1/tournaments/{id}/standings", { params: { path, query: { wait: 60 } } }));
const games: number[] = standings.items.map((row) => row.games);
assert.deepEqual([standings.final, games], [true, [20, 20, 20]]);

const table = dataOf(await client.GET("/v1/tournaments/{id}/standings.csv", { params: { path }, parseAs: "text" }));
assert.equal(table.trim().split("\n").length, 4);

// A field that has a default may be left out.
const player = dataOf(await client.POST("/v1/users", { body: { name: "Typist" } }));
assert.equal(player.role, "player");

// @ts-expect-error: the rules have no such option.
const misspelt: Schemas["RuleOptions"] = { target: 50 };
const refused = await client.POST("/v1/tournaments", { body: { ...body, rules: misspelt } });
assert.deepEqual(Object.keys(refused.error?.errors ?? {}), ["rules.target"]);
