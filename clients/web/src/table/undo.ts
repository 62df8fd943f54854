import { Refusal } from "../net/api";
import type { Table } from "./table";

/** Undoes an entry. Where that takes more, the GM may cascade and a player may ask the GM. */
export async function undo(table: Table, seq: number): Promise<void> {
  try {
    await table.perform({ type: "undo", seq });
  } catch (error) {
    const solvable =
      error instanceof Refusal && ["undo_conflict", "ask_the_gm"].includes(error.code);
    if (!solvable) throw error;
    if (table.view.value?.you.role === "gm") await cascade(table, seq, error);
    else await askTheGm(table, seq, error);
  }
}

async function cascade(table: Table, seq: number, conflict: Refusal): Promise<void> {
  const answer = await table.ask({
    title: "Later play depends on this",
    text: conflict.message,
    cites: conflict.dependents,
    yes: "Undo them all",
  });
  if (answer !== null) await table.perform({ type: "undo", seq, cascade: true });
}

async function askTheGm(table: Table, seq: number, refusal: Refusal): Promise<void> {
  const reason = await table.ask({
    title: "This one is the GM's to undo",
    text: refusal.message,
    cites: [seq],
    line: "Why, if you like",
    yes: "Ask the GM",
  });
  if (reason !== null) await table.perform({ type: "ask_to_undo", seq, reason });
}
