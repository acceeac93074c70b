// A bot for REST. For each decision it reads one line of JSON, and writes one line: its action.
// The fields of `view`, `prompt` and `events` are in Furtif's docs/protocol.md.
// To see what it thinks, use console.error: `furtif replay` shows that beside each move.

const WEAKEST_FIRST = "KQJA23456789T";
const strength = (card) => WEAKEST_FIRST.indexOf(card[0]);
const best = (items, worth) => items.reduce((a, b) => (worth(b) > worth(a) ? b : a));

/** Returns one of `prompt.legal`. `_events` is all that you have seen in this game. */
function choose(view, prompt, _events) {
  if (prompt.kind === "move") {
    // Fights are won with pairs, high cards and kings, which block. So move with another card.
    // Something to try: look where the others stand, and jump furthest only when your hand is strong.
    const copies = (card) => view.hand.filter((each) => each[0] === card[0]).length;
    const inAFight = (card) => 20 * copies(card) + (card[0] === "K" ? 15 : strength(card));
    const { card } = best(prompt.previews, (move) => move.momentum - inAFight(move.card) + random());
    return { type: "move", card };
  }
  const strikes = prompt.legal.filter((action) => action.type === "strike");
  if (strikes.length === 0) return prompt.legal[0]; // dodge nobody; block if you can, or else yield
  if (prompt.kind === "answer") return best(strikes, ({ cards }) => -strength(cards[0]));
  return best(strikes, ({ cards }) => 20 * cards.length + strength(cards[0]));
}

// Use this rather than Math.random, and the same --seed will give the same games.
let state = 0;
function random() {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return state / 2 ** 32;
}

import("node:readline").then(async ({ createInterface }) => {
  let events = [];
  for await (const text of createInterface({ input: process.stdin })) {
    const line = JSON.parse(text);
    if (line.new_game) [events, state] = [[], line.seed];
    events.push(...line.events);
    console.log(JSON.stringify(choose(line.view, line.prompt, events)));
  }
});
