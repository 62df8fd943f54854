import { XCardBanner, XCardButton } from "../kit/XCard";
import { useTable, useView } from "../session/table";
import { Icon, IconButton } from "../ui/Icon";
import { Progress } from "../ui/Progress";

export function TopBar({ status, onWaiting }: { status?: string; onWaiting(): void }) {
  const { connection, replay, panels } = useTable();
  const { name, session, seats, you } = useView();
  // Someone who is looking back still has to know that the table waits for them.
  const asked = connection.view.value?.you.asked.length ?? 0;
  const attend = () => {
    if (replay.wanted.value !== null) replay.leave();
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
        <p data-connection={state === "live" ? undefined : words}>
          <span>{line.filter(Boolean).join(" · ")}</span>
        </p>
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
        label="Search everything"
        onClick={() => panels.open({ kind: "search" })}
      />
      <IconButton
        icon="history"
        label="Look back"
        onClick={() =>
          replay.wanted.value === null ? replay.visit(connection.seq.value) : replay.leave()
        }
      />
      <XCardButton />
      <XCardBanner />
      <Progress />
    </header>
  );
}
