import { useState } from "preact/hooks";
import { RecordCard } from "../audit/RecordCard";
import { FieldView } from "../forms/FieldView";
import { Card, Cards, Empty, Tag } from "../kit/Card";
import { Dialog } from "../kit/Dialog";
import { useFetched } from "../kit/hooks";
import { Offers } from "../kit/Offers";
import { ShareLink } from "../kit/ShareLink";
import { dayOf, titled } from "../kit/words";
import { WaitingOn } from "../post/WaitingOn";
import { WebhookCard } from "../post/WebhookCard";
import type { Sessions } from "../protocol";
import { sessionTitle } from "../replay/Pick";
import { SessionButtons } from "../replay/SessionButtons";
import { Boundaries } from "../safety/Boundaries";
import { type Theme, theme } from "../theme";
import { CharacterFiles } from "./CharacterFiles";
import { Clocks } from "./Clocks";
import { InviteCard, Seats } from "./Seats";
import { useTable, useView } from "./table";

/** The page that every game has. */
export function TableTab() {
  const live = useTable().past.wanted.value === null;
  const isGm = useView().you.role === "gm";
  return (
    <Cards>
      {isGm && live && <InviteCard />}
      <Seats />
      <WaitingOn />
      {isGm && <SessionsCard />}
      <Clocks />
      {!isGm && <SessionsCard />}
      <Boundaries />
      <CharacterFiles />
      <RecordCard />
      {isGm && live && <WebhookCard />}
      <Settings />
    </Cards>
  );
}

function SessionsCard() {
  const table = useTable();
  const { session } = useView();
  const fetched = useFetched(() => table.request<Sessions>("sessions"), [session?.first]);
  const sessions = fetched.value?.sessions;
  return (
    <Card title="Sessions" aside={<Offers about="session" small />}>
      {sessions?.length === 0 && <Empty>No session has been played yet.</Empty>}
      <ul class="lines">
        {[...(sessions ?? [])].reverse().map((each) => (
          <li key={each.number}>
            <span>
              <strong>{sessionTitle(each)}</strong>{" "}
              {each.number === session?.number && <Tag tone="good">Now</Tag>}
              <small class="hint">{dayOf(each.started_at)}</small>
            </span>
            <SessionButtons session={each} />
          </li>
        ))}
      </ul>
    </Card>
  );
}

const THEMES = ["auto", "light", "dark"].map((value) => ({
  value,
  label: titled(value),
  note: "",
}));

function Settings() {
  const { held } = useTable();
  const [sharing, setSharing] = useState(false);
  const link = new URL(`#/c/${held.campaign}/seat/${held.token}`, location.href).href;
  return (
    <Card title="Settings">
      <Offers about="settings" small />
      <FieldView
        field={{
          widget: "choice",
          name: "theme",
          label: "Theme",
          hint: "",
          value: theme.value,
          options: THEMES,
        }}
        onAnswer={(value) => {
          theme.value = value as Theme;
        }}
      />
      <div class="offers">
        <button type="button" class="button small" onClick={() => setSharing(true)}>
          Use another device
        </button>
      </div>
      {sharing && (
        <Dialog title="Your own link" onClose={() => setSharing(false)}>
          <p>It opens your seat on any device, so keep it to yourself.</p>
          <ShareLink label="Seat link" url={link} />
        </Dialog>
      )}
    </Card>
  );
}
