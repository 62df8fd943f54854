// The peers' wire protocols, spoken directly so that no client library's cost is counted.

import { SEATS, Table } from "./table.js";

const TEXT = { binary: false };

class Relay extends Table {
  message = this.pack("x".repeat(this.settings.message_bytes));
}

export class FloorTable extends Relay {
  pack(text) {
    return Buffer.from(text);
  }

  address(seat) {
    return `${this.url(seat)}tables/${this.number}`;
  }

  opened(_seat, ready) {
    ready();
  }

  send() {
    this.sockets[this.nextPlayer()].send(this.message, TEXT);
  }

  hear(seat, data) {
    this.heard(seat, data);
  }
}

// Engine.IO 4 sends 0 to open and 2 to ping. Socket.IO sends 40 once joined, and 42 for an event.
const ENGINE = "socket.io/?EIO=4&transport=websocket";
const isEvent = (data) => data[0] === 0x34 && data[1] === 0x32;

function keepEngine(socket, data, join, joined) {
  const packet = data.toString();
  if (packet === "2") socket.send("3");
  else if (packet.startsWith("0")) socket.send(join);
  else if (packet.startsWith("40")) joined();
  else throw new Error(`Unexpected packet: ${packet}`);
}

export class SocketIoTable extends Relay {
  pack(text) {
    return Buffer.from(`42["say","${text}"]`);
  }

  address(seat) {
    return this.url(seat) + ENGINE;
  }

  send() {
    this.sockets[this.nextPlayer()].send(this.message, TEXT);
  }

  hear(seat, data, ready) {
    if (isEvent(data)) this.heard(seat, data);
    else keepEngine(this.sockets[seat], data, `40{"table":"${this.number}"}`, ready);
  }
}

const EVENT = "42/dice,";
const NAME_AT = EVENT.length + 2;

export class BoardgameTable extends Table {
  #credentials = [];
  #state = 0;

  async seat() {
    this.match = (await this.ask("games/dice/create", { numPlayers: SEATS })).matchID;
    for (let seat = 0; seat < SEATS; seat++) {
      const player = { playerID: `${seat}`, playerName: `Player ${seat}` };
      const joined = await this.ask(`games/dice/${this.match}/join`, player);
      this.#credentials.push(joined.playerCredentials);
    }
  }

  address(seat) {
    return this.url(seat) + ENGINE;
  }

  send() {
    const seat = this.nextPlayer();
    const [playerID, credentials] = [`${seat}`, this.#credentials[seat]];
    const payload = { type: "roll", args: [], playerID, credentials };
    this.rolls++;
    this.#emit(seat, "update", { type: "MAKE_MOVE", payload }, this.#state++, this.match, playerID);
  }

  hear(seat, data, ready) {
    if (!isEvent(data)) {
      const sync = () =>
        this.#emit(seat, "sync", this.match, `${seat}`, this.#credentials[seat], SEATS);
      keepEngine(this.sockets[seat], data, "40/dice,", sync);
      return;
    }
    const name = data.latin1Slice(NAME_AT, NAME_AT + 4);
    if (name === "patc" || name === "upda") this.heard(seat, data);
    else if (name === "sync") ready();
  }

  #emit(seat, ...event) {
    this.sockets[seat].send(EVENT + JSON.stringify(event));
  }
}

const [JOIN_ROOM, ERROR, ROOM_DATA] = [10, 11, 13];

export class ColyseusTable extends Relay {
  // The type "say" and then the text, as MessagePack strings.
  pack(text) {
    const head = [ROOM_DATA, 0xa3, ...Buffer.from("say"), 0xda, text.length >> 8, text.length];
    return Buffer.concat([Buffer.from(head), Buffer.from(text)]);
  }

  async address(seat) {
    const way = seat === 0 ? "create/relay" : `joinById/${this.room}`;
    const { processId, roomId, sessionId } = await this.ask(`matchmake/${way}`, {});
    this.room = roomId;
    return `${this.url(seat)}${processId}/${roomId}?sessionId=${sessionId}`;
  }

  send() {
    this.sockets[this.nextPlayer()].send(this.message);
  }

  hear(seat, data, ready) {
    if (data[0] === ROOM_DATA) this.heard(seat, data);
    else if (data[0] === ERROR) throw new Error(`Colyseus refused: ${data}`);
    else if (data[0] === JOIN_ROOM) this.sockets[seat].send(Buffer.of(JOIN_ROOM), ready);
  }
}
