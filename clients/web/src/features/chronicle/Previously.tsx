import { useState } from "preact/hooks";
import { useTable } from "../../session/table";
import { getStored, setStored } from "../../storage";
import { lazily } from "../../ui/lazily";

const PreviouslyCard = lazily(async () => (await import("./PreviouslyCard")).PreviouslyCard);

/** By then the session is well under way. */
const FRESH_ENTRIES = 30;

/** Shown as a session starts, until it is put away. Its code is loaded only then. */
export function Previously() {
  const { held, connection, replay } = useTable();
  const key = `previously:${held.campaign}:${held.seat}`;
  const [seen, setSeen] = useState(getStored<number>(key));
  const session = connection.view.value?.session;
  const unseen = session && session.number > 1 && session.first !== seen;
  const due = unseen && connection.seq.value < session.first + FRESH_ENTRIES;
  if (!due || replay.wanted.value !== null) return null;
  const done = () => {
    setStored(key, session.first);
    setSeen(session.first);
  };
  return <PreviouslyCard key={session.first} session={session.number} onDone={done} />;
}
