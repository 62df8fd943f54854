/** Commands that the server hasn't answered yet, kept on the device so that a reload loses none. */
import { type HeldSeat, keep, recall } from "../device";
import { messageOf, Refusal } from "../net/api";
import type { Connection, Order, Shelf } from "../net/connection";
import type { Cup } from "../net/cup";
import type { Command } from "../protocol";

const MOST_KEPT = 50;

interface Kept {
  id: string;
  order: Order;
  /** A roll that hasn't been given its nonce yet. */
  inCup: boolean;
}

export class Unanswered implements Shelf {
  private readonly key: string;

  constructor({ campaign, seat }: Pick<HeldSeat, "campaign" | "seat">) {
    this.key = `unanswered:${campaign}:${seat}`;
  }

  // Read afresh each time, since the seat's other tabs write here too.
  private get kept(): Kept[] {
    return recall<Kept[]>(this.key) ?? [];
  }

  hold(id: string, order: Order, inCup = false): void {
    const kept = this.kept;
    const at = kept.findIndex((other) => other.id === id);
    kept[at < 0 ? kept.length : at] = { id, order, inCup };
    keep(this.key, kept.slice(0, MOST_KEPT));
  }

  release(id: string): void {
    const left = this.kept.filter((other) => other.id !== id);
    keep(this.key, left.length ? left : undefined);
  }

  /** In order and under their first ids, so that one which did arrive isn't carried out twice. */
  async resend(connection: Connection, cup: Cup, tell: (text: string) => void): Promise<void> {
    const refusals: string[] = [];
    for (const { id, order, inCup } of this.kept) {
      const command = order.command as Command;
      const dice = { terms: order.terms ?? undefined, faces: order.faces ?? undefined };
      const roll = () => cup.roll(command, dice, id);
      const again = (error: unknown) =>
        error instanceof Refusal && error.code === "stale_commitment"
          ? roll()
          : Promise.reject(error);
      try {
        await (inCup ? roll() : connection.send(order, id).catch(again));
      } catch (error) {
        const text = typeof command.text === "string" && `“${command.text.slice(0, 300)}”`;
        const what = text || "Something that you sent while offline";
        refusals.push(`${what} didn't go through. ${messageOf(error)}`);
        tell(refusals.join(" "));
      }
    }
  }
}
