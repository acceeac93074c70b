// A bot for 4 Royaumes. For each decision it reads one line of JSON, and writes one line: its action.
// The fields of `view`, `prompt` and `events` are in Furtif's docs/protocol.md.
// To see what it thinks, use console.error: `furtif replay` shows that beside each move.

/** Returns one of `prompt.legal`. `_events` is all that you have seen in this game. */
function choose(view, prompt, _events) {
  const visited = new Set(view.tiles.filter((tile) => tile.visited).map((tile) => tile.id));
  const worths = prompt.legal.map((action, index) => {
    // Something to try: find the items that a card asks for, and heal before a fight.
    const cost = prompt.costs?.[index];
    if (action.type === "explore") return 100;
    if (cost?.fatal || cost?.blocked) return -100;
    const novelty = action.type !== "go" ? 0 : visited.has(action.to) ? 2 : 10;
    return novelty - (cost?.most ?? 0) + random();
  });
  return prompt.legal[worths.indexOf(Math.max(...worths))];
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
