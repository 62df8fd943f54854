import { useEffect } from "preact/hooks";
import { Icon, IconButton } from "../kit/Icon";
import { useTable, useView } from "./table";

export function TopBar({ status, onWaiting }: { status?: string; onWaiting(): void }) {
  const { connection, past } = useTable();
  const { name, session, seats, you } = useView();
  const asked = you.asked.length;
  useEffect(() => {
    document.title = `${asked ? "● " : ""}${name} · Rollbook`;
  }, [name, asked]);
  const state = connection.status.value;
  const words = { live: "Live", lost: "Reconnecting…" }[state as string] ?? "Connecting…";
  const line = [status, session && `Session ${session.number}`, seats[you.seat]?.name];
  return (
    <header class="top-bar">
      <a class="icon-button" href="#/" aria-label="Your campaigns" title="Your campaigns">
        <Icon name="left" />
      </a>
      <div class="top-title">
        <h1>{name}</h1>
        <p>{line.filter(Boolean).join(" · ")}</p>
      </div>
      {asked > 0 && (
        <button
          type="button"
          class="your-turn"
          aria-label={`${asked} waiting for you`}
          onClick={onWaiting}
        >
          {asked}
          <span> waiting for you</span>
        </button>
      )}
      <span class="connection" data-status={state} role="status">
        <span>{words}</span>
      </span>
      <IconButton
        icon="history"
        label="Look back"
        onClick={() =>
          past.wanted.value === null ? past.visit(connection.seq.value) : past.leave()
        }
      />
    </header>
  );
}
