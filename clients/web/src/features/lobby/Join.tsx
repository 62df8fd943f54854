import { useState } from "preact/hooks";
import { Seal } from "../../kit/Party";
import { campaignPath, isOutage, randomHex, request } from "../../net/api";
import type { Door, Seated } from "../../protocol";
import { goToSeat } from "../../session/openSeat";
import { tableAddress } from "../../session/routes";
import { heldSeats } from "../../storage";
import { Problem } from "../../ui/Card";
import { useRetried, useWork } from "../../ui/hooks";
import { NameField } from "../../ui/NameField";
import { listed } from "../../ui/words";
import { InviteCover } from "./Cover";
import { Lobby } from "./Lobby";
import { Outage } from "./Outage";
import { keepRequest, requestAt } from "./seatRequests";
import { Waiting } from "./Waiting";

const alike = new Intl.Collator(undefined, { sensitivity: "base", ignorePunctuation: true });

interface Invited {
  campaign: string;
  invite: string;
}

export function Join({ campaign, invite }: Invited) {
  const {
    value: door,
    problem,
    retrying,
  } = useRetried(
    () => request<Door>(campaignPath(campaign, "door"), undefined, { body: { invite } }),
    isOutage,
  );
  const [asked, setAsked] = useState(() => requestAt(campaign));
  const [returning, setReturning] = useState(false);
  const held = heldSeats().filter((seat) => seat.campaign === campaign);
  const seats = Object.entries(door?.seats ?? {});

  function ask([seat, name]: [string, string]) {
    const made = { campaign, title: door?.name ?? "", invite, seat, name, id: randomHex(16) };
    keepRequest(campaign, made);
    setAsked(made);
  }
  if (asked) return <Waiting asked={asked} onLeave={() => setAsked(undefined)} />;
  if (retrying) return <Outage problem={problem} />;
  if (door && returning) {
    return (
      <Lobby title={door.name}>
        <p class="intro">Which seat is yours? The GM will let you back in.</p>
        <div class="offers stacked own-seats">
          {seats.map(([seat, name]) => (
            <button key={seat} type="button" class="button" onClick={() => ask([seat, name])}>
              <Seal id={seat} name={name} /> {name}
            </button>
          ))}
        </div>
        <p class="hint">A GM with nobody to let them in presses New GM link on the host's page.</p>
        <button type="button" class="button" onClick={() => setReturning(false)}>
          I'm new here
        </button>
      </Lobby>
    );
  }
  const waiting = problem ? "This invite didn't open the door" : "Knocking…";
  return (
    <Lobby title={door?.name ?? held[0]?.title ?? waiting}>
      {door && (
        <InviteCover campaign={campaign} title={door.name} cover={door.cover} token={invite} />
      )}
      {door && <p class="intro">At the table: {listed(door.seated)}.</p>}
      {held.map((seat) => (
        <a key={seat.seat} class="button primary" href={tableAddress(seat)}>
          Return as {seat.name}
        </a>
      ))}
      <Problem text={problem} />
      {door && <NewSeat {...{ campaign, invite, door }} second={held.length > 0} onAsk={ask} />}
      {seats.length > 0 && (
        <button type="button" class="button" onClick={() => setReturning(true)}>
          I'm already playing
        </button>
      )}
    </Lobby>
  );
}

interface NewSeatProps extends Invited {
  door: Door;
  /** This device holds a seat here already. */
  second: boolean;
  onAsk(seat: [string, string]): void;
}

function NewSeat({ campaign, invite, door, second, onAsk }: NewSeatProps) {
  const [name, setName] = useState("");
  // The same id on a second try gives the same seat, in case the first answer was lost.
  const [id] = useState(() => randomHex(16));
  const { busy, problem, run } = useWork();
  const seats = name.trim() ? Object.entries(door.seats ?? {}) : [];
  const namesake = seats.find(([, taken]) => alike.compare(taken, name.trim()) === 0);

  async function join() {
    const { seat, token } = await request<Seated>(campaignPath(campaign, "seats"), undefined, {
      body: { invite, name, id },
    });
    goToSeat({ campaign, seat, token, name, title: door.name, ruleset: door.ruleset });
  }
  return (
    <form
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        if (namesake) onAsk(namesake);
        else void run(join);
      }}
    >
      {second && <p class="rule">or take a new seat</p>}
      <NameField label="Your name" value={name} onInput={setName} focused={!second} />
      <Problem text={problem} />
      {namesake ? (
        <>
          <p class="advice" role="status">
            {namesake[1]} already has a seat here. Is that you?
          </p>
          <button key="back" type="submit" class="button primary">
            Yes, ask the GM to let me back in
          </button>
          <button type="button" class="button" aria-disabled={busy} onClick={() => run(join)}>
            No, I'm another {namesake[1]}
          </button>
        </>
      ) : (
        <button type="submit" class={`button ${second ? "" : "primary"}`} aria-disabled={busy}>
          {door.role === "spectator" ? "Watch the table" : "Join the table"}
        </button>
      )}
    </form>
  );
}
