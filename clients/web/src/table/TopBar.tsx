import { Icon, IconButton } from "../kit/Icon";
import { XCardBanner, XCardButton } from "../safety/XCard";
import { useTable, useView } from "./table";

export function TopBar({ status, onWaiting }: { status?: string; onWaiting(): void }) {
  const { connection, past, desk } = useTable();
  const { name, session, seats, you } = useView();
  // Someone who is looking back still has to know that the table waits for them.
  const asked = connection.view.value?.you.asked.length ?? 0;
  const attend = () => {
    if (past.wanted.value !== null) past.leave();
    onWaiting();
  };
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
          onClick={attend}
        >
          {asked}
          <span> waiting for you</span>
        </button>
      )}
      <span class="connection" data-status={state} role="status">
        <span>{words}</span>
      </span>
      <IconButton
        icon="search"
        label="Search the story"
        onClick={() => desk.open({ kind: "search" })}
      />
      <IconButton
        icon="history"
        label="Look back"
        onClick={() =>
          past.wanted.value === null ? past.visit(connection.seq.value) : past.leave()
        }
      />
      <XCardButton />
      <XCardBanner />
    </header>
  );
}
