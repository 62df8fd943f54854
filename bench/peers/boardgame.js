// boardgame.io, in memory. Its state is a Rollbook player's view, and its one move rolls two dice.

import { readFileSync } from "node:fs";
import { ActivePlayers } from "boardgame.io/dist/cjs/core.js";
import { Server } from "boardgame.io/dist/cjs/server.js";

const view = readFileSync(process.env.BENCH_VIEW, "utf8");

const dice = {
  name: "dice",
  // Its fastest settings: sending the whole state instead takes over half as much CPU again.
  deltaState: true,
  disableUndo: true,
  setup: () => JSON.parse(view),
  turn: { activePlayers: ActivePlayers.ALL },
  moves: {
    roll({ G, playerID, random }) {
      const faces = random.D6(2);
      const rebel = Object.keys(G.game.rebels)[playerID - 1];
      G.rolled = { rebel, faces };
      if (Math.max(...faces) < 4) G.game.rebels[rebel].xp += 1;
    },
  },
};

const server = Server({ games: [dice], origins: false });
// What it calls the port goes straight to `listen`, which is the only way to give it a host.
const { appServer } = await server.run({ port: { host: "127.0.0.1", port: 0 } });
console.log(`running at http://127.0.0.1:${appServer.address().port}/`);
