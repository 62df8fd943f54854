import { useEffect, useErrorBoundary, useRef, useState } from "preact/hooks";
import { Alarm } from "../features/audit/Alarm";
import { ValuesButton } from "../features/audit/RecordCard";
import { Previously } from "../features/chronicle/Previously";
import { ClockStrip } from "../features/clocks/Clocks";
import { Composer } from "../features/feed/Composer";
import { Feed } from "../features/feed/Feed";
import { Notices } from "../features/feed/Notices";
import { FileDrop } from "../features/files/FileDrop";
import { OfferDialog } from "../features/forms/OfferDialog";
import { useSavedForm } from "../features/forms/savedForm";
import { useHandouts } from "../features/journal/handouts";
import { useRememberedCover } from "../features/lobby/Cover";
import { Lobby } from "../features/lobby/Lobby";
import { useAttention } from "../features/play-by-post/attention";
import { Prompts } from "../features/prompts/Prompts";
import { QuestionDialog } from "../features/prompts/QuestionDialog";
import { SaveYourLink } from "../features/seats/OwnLink";
import type { Game, Page } from "../kit/game";
import { playedBy } from "../kit/Party";
import { messageOf } from "../net/api";
import { rightToLeftNames } from "../session/names";
import { usePageHistory } from "../session/pageHistory";
import { Table, TableContext, useTable, useView } from "../session/table";
import { forgetSeat, getStored, type HeldSeat, heldSeats, holdSeat } from "../storage";
import { Problem } from "../ui/Card";
import { isolateNames } from "../ui/direction";
import { Icon } from "../ui/Icon";
import { lazily, NotLoaded, useCode } from "../ui/lazily";
import { Glossary } from "../ui/Term";
import { loadGame } from "./loadGame";
import { OpenPanels } from "./OpenPanels";
import { ServerWarning } from "./ServerWarning";
import { sharedPages } from "./sharedPages";
import { Tabs } from "./Tabs";
import { TopBar } from "./TopBar";

const Timeline = lazily(async () => (await import("../features/replay/Timeline")).Timeline);
const TurnOrder = lazily(async () => (await import("../kit/TurnOrder")).TurnOrder);
const SinceYouLeft = lazily(
  async () => (await import("../features/play-by-post/SinceYouLeft")).SinceYouLeft,
);

export function useConnected(held: HeldSeat): Table {
  const [table] = useState(() => new Table(held));
  useEffect(() => {
    const { connection } = table;
    const leaving = new AbortController();
    const wake = () => document.hidden || connection.wake();
    document.addEventListener("visibilitychange", wake, leaving);
    addEventListener("pageshow", wake, leaving);
    // A socket looks open long after its network has gone. One to this machine just opens again.
    for (const change of ["online", "offline"])
      addEventListener(change, () => connection.connect(), leaving);
    isolateNames(rightToLeftNames(table.view));
    connection.connect();
    return () => {
      leaving.abort();
      connection.stop();
    };
  }, [table]);
  return table;
}

export function TablePage({ held }: { held: HeldSeat }) {
  const table = useConnected(held);
  const game = useCode(() => loadGame(held.ruleset));
  const status = table.connection.status.value;
  const damage = table.connection.damage.value;
  const view = table.connection.view.value;
  const [title, name] = [view?.name, view?.seats[held.seat]?.name];
  useEffect(() => {
    // Another tab may have been given a newer link to this seat.
    const kept = heldSeats().find(({ token }) => token === table.held.token);
    if (kept && title && name) holdSeat({ ...kept, title, name });
  }, [table, title, name]);

  if (status === "shut_out" || status === "gone")
    return <ShutOut held={held} gone={status === "gone"} />;
  if (damage) return <Stopped title={held.title} damage={damage} />;
  if (!view || !game.value) {
    return (
      <Lobby title={held.title}>
        <p class="intro" role="status">
          {status === "lost" ? "The server isn't answering. Still trying…" : "Taking your seat…"}
        </p>
        <NotLoaded failed={game.failed} />
      </Lobby>
    );
  }
  return (
    <TableContext.Provider value={table}>
      <Seated key={view.you.role} game={game.value} />
    </TableContext.Provider>
  );
}

function Stopped({ title, damage }: { title: string; damage: string }) {
  return (
    <Lobby title={title}>
      <Problem text={damage} />
      <p>
        Show this to whoever runs the server. This page goes back to the table by itself once the
        campaign is restored.
      </p>
      {getStored<string>("hostKey") && (
        <a class="button primary" href="#/hosting">
          Restore a backup on the host's page
        </a>
      )}
    </Lobby>
  );
}

function ShutOut({ held, gone }: { held: HeldSeat; gone: boolean }) {
  return (
    <Lobby
      title={gone ? "This campaign isn't on this server" : "This link no longer opens the seat"}
    >
      <p>
        {gone
          ? "The server may have been started with another data folder. Ask whoever runs it."
          : "The seat was given a new link, or removed. Open the invite and press “I'm already playing”, or ask the GM for a new link. A GM can ask the host."}
      </p>
      <button
        type="button"
        class="button"
        onClick={() => {
          forgetSeat(held);
          location.replace("#/");
        }}
      >
        Forget this seat
      </button>
    </Lobby>
  );
}

function Seated({ game }: { game: Game }) {
  const table = useTable();
  const view = useView();
  const scroller = useRef<HTMLElement>(null);
  const pages: Page[] = [...game.pages(view), ...sharedPages(view)];
  // A GM with nobody to play with starts where the invite is, unless they play alone.
  const solo = playedBy(view).some((id) => view.cast[id]?.kind === "character");
  const wanted = usePageHistory(
    table,
    Object.keys(view.seats).length === 1 && !solo ? "table" : "",
  );
  const page = pages.find(({ id }) => id === wanted.split("/")[0]) ?? (pages[0] as Page);
  const reading = wanted === "story";
  const taking = table.taking.value;

  useEffect(() => {
    table.drawn.value = true;
  }, [table]);
  useAttention(table);
  useHandouts(table);
  useRememberedCover(table);
  useSavedForm(table);
  const toTop = () => scroller.current?.scrollTo({ top: 0 });
  // A player's first character replaces the list that they chose from, however far down they were.
  const plays = view.you.role === "player" ? playedBy(view).length > 0 : solo;
  useEffect(toTop, [wanted, plays]);
  const looking = table.replay.wanted.value !== null;
  const absence = table.readMarker.absence.value;
  return (
    <div
      class={`table ${reading ? "reading" : ""} ${looking ? "looking-back" : ""}`}
      data-game={view.ruleset}
    >
      {game.loader}
      <TopBar status={game.status?.(view)} onWaiting={toTop} />
      <div class="over-pages">
        <Alarm />
        <ServerWarning />
        {looking && !table.replay.watching.value && <Timeline />}
      </div>
      <Tabs pages={pages} current={reading ? "story" : page.id} />
      <main ref={scroller}>
        {view.turn_order && !page.showsTurns && <TurnOrder />}
        {page.id !== "board" && game.banner?.(view)}
        <Previously />
        {absence && !absence.dismissed && !looking && (
          <SinceYouLeft key={absence.until} absence={absence} />
        )}
        <Glossary.Provider value={game.glossary ?? {}}>
          <Prompts onAsked={toTop} />
        </Glossary.Provider>
        {!looking && page === pages[0] && <SaveYourLink />}
        <PageBody key={page.id} page={page} />
      </main>
      <aside class="story" aria-label="Story">
        <ClockStrip />
        <Feed />
        <Composer />
      </aside>
      <Notices />
      <Glossary.Provider value={game.glossary ?? {}}>
        <OpenPanels />
        <FileDrop />
        {taking && <OfferDialog key={JSON.stringify(taking.offer.command)} {...taking} />}
      </Glossary.Provider>
      <QuestionDialog />
    </div>
  );
}

/** A fault in one page leaves the prompts, the story and the other pages working. */
function PageBody({ page }: { page: Page }) {
  const [fault, retry] = useErrorBoundary((error) => console.error(error));
  if (!fault)
    return (
      <div class="page">
        {page.body}
        <div class="page-foot">
          <ValuesButton />
          {page.id === "sheet" && (
            <button type="button" onClick={() => print()}>
              <Icon name="sheet" /> Print this sheet
            </button>
          )}
        </div>
      </div>
    );
  return (
    <div class="page">
      <Problem text={`This page couldn't be drawn: ${messageOf(fault)}`} />
      <button type="button" class="button" onClick={retry}>
        Try again
      </button>
    </div>
  );
}
