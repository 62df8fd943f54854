// Colyseus as a relay: no state, and nothing stored.

import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";

class Relay extends Room {
  onCreate() {
    this.patchRate = null;
    this.onMessage("say", (_client, text) => this.broadcast("say", text));
  }
}

const transport = new WebSocketTransport({ maxPayload: 65_536 });
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define("relay", Relay);
await server.listen(0, "127.0.0.1");
console.log(`running at http://127.0.0.1:${transport.server.address().port}/`);
