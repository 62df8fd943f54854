/** The form that a seat was filling in, kept on the device so that a reload opens it again. */
import { useEffect } from "preact/hooks";
import { keep, recall } from "../device";
import type { Answers, Offer } from "../protocol";
import type { Table } from "../table/table";

interface HalfFilled {
  offer: Offer;
  answers: Answers;
}

const keyOf = ({ held }: Table) => `form:${held.campaign}:${held.seat}`;

/** Keeps the form or, given none, forgets it. */
export function keepForm(table: Table, form?: HalfFilled): void {
  keep(keyOf(table), form);
}

/** From here on the command is kept instead, and a reload mustn't bring back both. */
export async function sendingForm(table: Table, send: () => Promise<boolean>): Promise<boolean> {
  const form = recall<HalfFilled>(keyOf(table));
  keepForm(table);
  let sent = false;
  try {
    sent = await send();
    return sent;
  } finally {
    if (!sent && form && table.taking.value) keepForm(table, form);
  }
}

export function useKeptForm(table: Table): void {
  useEffect(() => {
    const form = recall<HalfFilled>(keyOf(table));
    if (!form) return;
    const command = JSON.stringify(form.offer.command);
    const offer = Object.values(table.connection.view.value?.you.offers ?? {})
      .flat()
      .find((offer) => JSON.stringify(offer.command) === command);
    if (offer) {
      table.taking.value = { offer, answers: form.answers };
    } else {
      keepForm(table);
      const text = `You were filling in “${form.offer.label}”, but play has moved on since.`;
      table.notice.value = { text };
    }
  }, [table]);
}
