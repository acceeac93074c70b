// The game of commits on Colyseus, in memory. It prints its address.
const { Room, Server } = require("@colyseus/core");
const { ArraySchema, StateView, schema } = require("@colyseus/schema");
const { WebSocketTransport } = require("@colyseus/ws-transport");
const { SEATS, HAND, draw, isPlace } = require("./commits.js");

const Player = schema({ committed: "boolean", shown: "uint8", hand: { array: "uint8", view: true } });
const State = schema({ turn: "uint32", players: [Player] });

class Commits extends Room {
  maxClients = SEATS;
  patchRate = null; // no timer: each commit is sent at once
  state = new State({ turn: 1, players: new ArraySchema() });
  sealed = [];

  onCreate() {
    for (let seat = 0; seat < SEATS; seat++) {
      const hand = new ArraySchema(...Array.from({ length: HAND }, draw));
      this.state.players.push(new Player({ committed: false, shown: 0, hand }));
    }
    this.onMessage("commit", (client, place) => this.commit(client.userData, place));
  }

  onJoin(client) {
    client.userData = this.clients.indexOf(client);
    client.view = new StateView();
    client.view.add(this.state.players[client.userData]);
    this.broadcastPatch();
  }

  commit(seat, place) {
    const { players } = this.state;
    if (!isPlace(place) || players[seat].committed) return;
    players[seat].committed = true;
    this.sealed[seat] = place;
    if (players.every((player) => player.committed)) {
      players.forEach((player, each) => {
        player.shown = player.hand[this.sealed[each]];
        player.hand[this.sealed[each]] = draw();
        player.committed = false;
      });
      this.state.turn += 1;
    }
    this.broadcastPatch();
  }
}

// Its default is a ping every 3 s, which would cost it more than the other servers pay.
const transport = new WebSocketTransport({ pingInterval: 20_000 });
const server = new Server({ transport, greet: false });
server.define("commits", Commits);
server.listen(0, "127.0.0.1").then(() => {
  const { address, port } = transport.server.address();
  console.log(`Colyseus is serving at http://${address}:${port}`);
});
