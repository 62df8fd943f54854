import { Refusal } from "../net/api";
import type { Table } from "./table";

/** Grants a request to undo in one tap or, if later play depends on the entry, shows what does. */
export async function undo(table: Table, seq: number): Promise<void> {
  try {
    await table.perform({ type: "undo", seq });
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "undo_conflict")) throw error;
    table.desk.open({ kind: "undo", seq });
  }
}
