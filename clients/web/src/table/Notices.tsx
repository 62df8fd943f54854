import { useEffect, useRef, useState } from "preact/hooks";
import { useFresh } from "../kit/hooks";
import { IconButton } from "../kit/Icon";
import type { Passage } from "../protocol";
import { PassageView } from "./PassageView";
import { useTable, useView } from "./table";

const NOTICE_MS = 10_000;
const GLIMPSE_MS = 5000;
// What is announced while a dialog is still closing goes unheard.
const ANNOUNCE_AFTER_MS = 250;
const MOST_ANNOUNCED = 5;

function spoken({ lines }: Passage): string {
  const faces = (line: Passage["lines"][number]) =>
    line.roll
      ? ` Dice: ${line.roll.dice
          .slice(0, 20)
          .map((die) => die.shows || die.face)
          .join(", ")}.`
      : "";
  return lines.map((line) => line.text + faces(line)).join(" ");
}

function Announcer() {
  const { latest } = useTable();
  const { prompts, you } = useView();
  const [told, setTold] = useState<Passage[]>([]);
  useEffect(
    () =>
      latest.subscribe((passage) => {
        const tell = (next: Passage) =>
          setTold((earlier) =>
            [...earlier.filter(({ seq }) => !next.erases?.includes(seq)), next].slice(
              -MOST_ANNOUNCED,
            ),
          );
        if (passage) setTimeout(tell, ANNOUNCE_AFTER_MS, passage);
      }),
    [latest],
  );
  return (
    <div class="unseen" role="log" aria-label="Announcements">
      {told.map((passage) => (
        <p key={passage.seq}>{spoken(passage)}</p>
      ))}
      {prompts.map(
        ({ id, title }) => you.asked.includes(id) && <p key={id}>Waiting for you: {title}</p>,
      )}
    </div>
  );
}

/** Refusals, trouble at the server and, where the feed is out of sight, a glimpse of what happened. */
export function Notices() {
  const table = useTable();
  const notice = table.notice.value;
  const latest = table.latest.value;
  const trouble = table.connection.trouble.value;
  const noticed = useFresh(notice, NOTICE_MS);
  const striking = useRef<Passage | null>(null);
  if (latest?.lines.some(({ roll, speech, mark }) => roll || speech || mark))
    striking.current = latest;
  if (latest?.erases?.includes(striking.current?.seq ?? 0)) striking.current = null;
  const glimpsed = useFresh(striking.current, GLIMPSE_MS) && striking.current;
  const dismiss = () => {
    table.notice.value = null;
  };
  return (
    <div class="notices">
      {glimpsed && (
        <ol class="glimpse" aria-hidden="true">
          <PassageView key={glimpsed.seq} passage={glimpsed} />
        </ol>
      )}
      {trouble && (
        <p class="notice" role="alert">
          {trouble} Trying again…
        </p>
      )}
      {noticed && (
        <div class="notice" role="alert">
          <p>{notice?.text}</p>
          <IconButton icon="close" label="Dismiss" onClick={dismiss} />
        </div>
      )}
      <Announcer />
    </div>
  );
}
