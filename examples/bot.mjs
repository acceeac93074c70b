// A bot that uses only the protocol. It opens a room, and plays one game of REST against a house bot:
//   node examples/bot.mjs ws://localhost:8470/ws        (before Node 22, add --experimental-websocket)
const socket = new WebSocket(process.argv[2] ?? "ws://localhost:8470/ws");
let lastId = 0, answered = 0;
const send = (type, fields) => socket.send(JSON.stringify({ type, id: ++lastId, ...fields }));
const best = (items, worth) => items.reduce((a, b) => (worth(b) > worth(a) ? b : a));

function choose(view, prompt) {
  // Charge: whoever has the most momentum leads the battle.
  if (prompt.kind === "move") return { type: "move", card: best(prompt.previews, (p) => p.momentum).card };
  return best(prompt.legal, (action) => action.cards?.length ?? 0);
}

function fail(why) {
  console.error(why);
  process.exit(1);
}

socket.onopen = () => send("hello", { name: "Charger", bot: true, password: process.env.FURTIF_PASSWORD });
socket.onerror = socket.onclose = () => fail(`no connection to ${socket.url}`);
socket.onmessage = ({ data }) => {
  const { type, re, room, view, prompt, result, seat, code, message } = JSON.parse(data);
  if (type === "error" && code !== "stale_prompt") fail(`${code}: ${message}`);
  // Requests are numbered from 1, and `re` says which one a reply answers.
  if (type === "ok" && re === 1) send("create", { game: "rest", options: { pace: "instant" } });
  if (type === "ok" && re === 2) {
    send("add_bot", { room, level: "normal" });
    send("start", { room });
  }
  if (type === "state" && prompt && prompt.id !== answered) {
    answered = prompt.id; // an open prompt comes again with every state
    send("act", { room, prompt: prompt.id, action: choose(view, prompt) });
  }
  if (type === "state" && result) {
    console.log(result.winners.includes(seat) ? "won" : "lost");
    process.exit(0);
  }
};
