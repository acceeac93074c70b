// The game of commits on boardgame.io, in memory. It prints its address.
const { ActivePlayers, INVALID_MOVE } = require("boardgame.io/core");
const { Server } = require("boardgame.io/server");
const { SEATS, HAND, draw, isPlace } = require("./commits.js");

const each = (count, make) => Array.from({ length: count }, make);

function commit({ G, playerID }, place) {
  if (!isPlace(place) || G.sealed[playerID] !== null) return INVALID_MOVE;
  G.sealed[playerID] = place;
  if (G.sealed.includes(null)) return;
  G.shown = G.sealed.map((sealed, seat) => G.hands[seat][sealed]);
  G.sealed.forEach((sealed, seat) => (G.hands[seat][sealed] = draw()));
  G.sealed.fill(null);
  G.turn += 1;
}

const game = {
  name: "commits",
  disableUndo: true,
  setup: () => ({
    turn: 1,
    hands: each(SEATS, () => each(HAND, draw)),
    sealed: each(SEATS, () => null),
    shown: [],
  }),
  turn: { activePlayers: ActivePlayers.ALL },
  moves: { commit: { move: commit, client: false, redact: true, ignoreStaleStateID: true } },
  playerView: ({ G, playerID }) => ({
    turn: G.turn,
    hand: G.hands[playerID],
    committed: G.sealed.map((sealed) => sealed !== null),
    shown: G.shown,
  }),
};

// `run` takes no host, but hands its `port` to Node's `listen`, which takes an object that has one.
Server({ games: [game], origins: false })
  .run({ port: { host: "127.0.0.1", port: 0 } })
  .then(({ appServer }) => {
    const { address, port } = appServer.address();
    console.log(`boardgame.io is serving at http://${address}:${port}`);
  });
