/** Looking back: the moment that the timeline points at, fetched as fast as it is dragged. */
import { batch, signal } from "@preact/signals";
import type { View } from "../protocol";
import type { Table } from "./table";

interface Moment {
  seq: number;
  view: View;
}

export class Past {
  /** Where the timeline points, or null while it is closed. */
  readonly wanted = signal<number | null>(null);
  readonly moment = signal<Moment | null>(null);
  private fetching = false;

  constructor(private readonly table: Table) {}

  async visit(seq: number): Promise<void> {
    this.wanted.value = seq;
    if (this.fetching) return;
    this.fetching = true;
    await this.table.reporting(this.catchUp());
    this.fetching = false;
  }

  leave(): void {
    batch(() => {
      this.wanted.value = null;
      this.moment.value = null;
    });
    void this.table.story.open();
  }

  private async catchUp(): Promise<void> {
    while (this.wanted.value !== null && this.wanted.value !== this.moment.value?.seq) {
      const seq = this.wanted.value;
      const [{ view }] = await Promise.all([
        this.table.request<Moment>(`view?at=${seq}`),
        this.table.story.open(seq),
      ]);
      if (this.wanted.value === null) return;
      // With nothing on offer, every page is read-only without having to know it.
      this.moment.value = { seq, view: { ...view, you: { ...view.you, offers: {}, asked: [] } } };
    }
  }
}
