/** This device's part in fair dice: its nonce for each roll, and the checkpoint that it holds. */
import { keep, recall } from "../device";
import type { Checkpoint, Command, Stakes } from "../protocol";
import { randomHex } from "./api";
import type { Connection } from "./connection";

interface Answer {
  commitment: string;
  nonce: string;
}

export interface Throw {
  /** The stakes that the roller was shown. The server refuses the roll if they have changed. */
  terms?: Stakes["terms"];
  /** Real dice, typed in. */
  faces?: number[];
}

export class Cup {
  private inFlight: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly campaign: string,
    private readonly connection: Connection,
  ) {
    connection.listen((frame) => {
      if (frame.type === "heartbeat" && frame.checkpoint.hash !== this.checkpoint?.hash) {
        keep(`checkpoint:${campaign}`, frame.checkpoint);
      }
    });
  }

  get checkpoint(): Checkpoint | undefined {
    return recall(`checkpoint:${this.campaign}`);
  }

  /** Rolls wait their turn, since each answers the commitment made by the one before. */
  roll(command: Command, { terms, faces }: Throw): Promise<number> {
    const send = () =>
      this.connection.send({ command, terms, ...(faces ? { faces } : this.answer()) });
    const rolled = this.inFlight.then(send, send);
    this.inFlight = rolled;
    return rolled;
  }

  /** One nonce to a commitment, across refusals and reloads: a refusal buys the host no new dice. */
  private answer(): Answer | undefined {
    const you = this.connection.view.value?.you;
    if (!you?.commitment) return undefined;
    const key = `nonce:${this.campaign}:${you.seat}`;
    const earlier = recall<Answer>(key);
    if (earlier?.commitment === you.commitment) return earlier;
    const answer = { commitment: you.commitment, nonce: randomHex(32) };
    keep(key, answer);
    return answer;
  }
}
