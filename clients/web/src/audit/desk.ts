/** The panels that are open over the table. Closing one uncovers the one that led to it. */
import { signal } from "@preact/signals";
import type { Session } from "../protocol";
import type { Highlight } from "../replay/highlights";
import type { Past } from "../table/past";

export type Panel =
  | { kind: "roll" | "undo" | "fork"; seq: number }
  | { kind: "moment"; seq: number; highlights: Highlight[] }
  | { kind: "recap"; session: Session }
  | { kind: "history"; path: string }
  | { kind: "values"; paths: string[] }
  | { kind: "search" | "luck" | "checks" | "export" };

export class Desk {
  readonly panels = signal<Panel[]>([]);

  constructor(private readonly past: Past) {}

  /** Going round in a circle, as from a roll to the next and back, returns to the first panel. */
  open(panel: Panel): void {
    const panels = this.panels.value;
    const index = panels.findIndex((other) => JSON.stringify(other) === JSON.stringify(panel));
    this.panels.value = index < 0 ? [...panels, panel] : panels.slice(0, index + 1);
  }

  close(panel: Panel): void {
    this.panels.value = this.panels.value.filter((other) => other !== panel);
  }

  /** Clears the desk, to show the table as it stood after an entry. */
  visit(seq: number): void {
    this.panels.value = [];
    this.past.pause();
    this.past.visit(seq);
  }
}
