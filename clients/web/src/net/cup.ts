/** Sends rolls, each with this device's nonce. */
import type { Vigil } from "../proof/vigil";
import type { Command, Stakes } from "../protocol";
import { Refusal, randomHex } from "./api";
import type { Connection } from "./connection";

/** Times that the seat's other tabs and devices may get a roll in first. */
const MOST_STALE = 5;

export interface Throw {
  /** The stakes that the roller was shown. The server refuses the roll if they have changed. */
  terms?: Stakes["terms"];
  /** Real dice, typed in. */
  faces?: number[];
}

export class Cup {
  private inFlight: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly connection: Connection,
    private readonly vigil: Vigil,
  ) {}

  /** Rolls wait their turn, since each answers the commitment made by the one before. */
  roll(command: Command, { terms, faces }: Throw, id = randomHex(12)): Promise<number> {
    const order = { command, terms, faces };
    this.connection.shelf?.hold(id, order, true);
    const send = () => (faces ? this.connection.send(order, id) : this.draw(id, command, terms));
    const rolled = this.inFlight.then(send, send);
    this.inFlight = rolled;
    return rolled;
  }

  private async draw(
    id: string,
    command: Command,
    terms: Throw["terms"],
    tries = 0,
  ): Promise<number> {
    const { connection, vigil } = this;
    await this.caughtUp();
    const { seat = "", commitment } = connection.view.value?.you ?? {};
    if (!commitment) return connection.send({ command, terms }, id);
    const roll = { command, terms: terms ?? null };
    const after = connection.seq.value;
    const nonce = vigil.use((device) => device.nonceFor(seat, commitment, after, roll));
    try {
      const seq = await connection.send({ command, terms, commitment, nonce }, id);
      vigil.later((device) => device.answered(nonce, roll, seq));
      return seq;
    } catch (error) {
      vigil.later((device) => device.answered(nonce, roll, null));
      const stale = error instanceof Refusal && error.code === "stale_commitment";
      if (stale && tries < MOST_STALE) return this.draw(id, command, terms, tries + 1);
      throw error;
    }
  }

  /** While the socket is down, the commitment in the view may be out of date. */
  private async caughtUp(): Promise<void> {
    let stop = () => {};
    await new Promise<void>((resolve) => {
      stop = this.connection.status.subscribe((status) => status === "live" && resolve());
    });
    stop();
  }
}
