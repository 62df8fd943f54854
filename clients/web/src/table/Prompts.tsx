import { useEffect, useRef } from "preact/hooks";
import { Offers, offersOf } from "../kit/Offers";
import { Stakes } from "../kit/Stakes";
import { listed } from "../kit/words";
import type { Prompt } from "../protocol";
import { Cited } from "./PassageView";
import { useTable, useView } from "./table";

export function Prompts({ onAsked }: { onAsked(): void }) {
  const table = useTable();
  const view = useView();
  const { asked, seat, role } = view.you;
  const known = useRef(asked);
  useEffect(() => {
    const fresh = asked.some((id) => !known.current.includes(id));
    known.current = asked;
    // The GM is asked all evening, and the page mustn't move under their hand each time.
    if (fresh && (role !== "gm" || table.latest.peek()?.seat === seat)) onAsked();
  });
  const mine = view.prompts.filter(({ id }) => asked.includes(id));
  const others = view.prompts.filter(({ id }) => !asked.includes(id));
  return (
    <>
      {mine.length > 0 && (
        <section class="prompts" aria-label="Waiting for you">
          {mine.map((prompt) => (
            <article class="prompt" key={prompt.id} aria-label={prompt.title}>
              <p class="eyebrow">Waiting for you</p>
              <h2>{prompt.title}</h2>
              <Details prompt={prompt} />
            </article>
          ))}
        </section>
      )}
      {others.length > 0 && (
        <section class="prompts quiet" aria-label="Waiting for others">
          {others.map((prompt) => (
            <Awaited key={prompt.id} prompt={prompt} />
          ))}
        </section>
      )}
    </>
  );
}

function Details({ prompt, small }: { prompt: Prompt; small?: boolean }) {
  return (
    <>
      {prompt.text && <p class="prose">{prompt.text}</p>}
      {prompt.cites !== null && <Cited seqs={[prompt.cites]} />}
      {prompt.stakes && <Stakes stakes={prompt.stakes} />}
      <Offers about={prompt.id} small={small} />
    </>
  );
}

function Awaited({ prompt }: { prompt: Prompt }) {
  const view = useView();
  const names = Object.entries(view.waiting)
    .filter(([, prompts]) => prompts.includes(prompt.id))
    .map(([seat]) => view.seats[seat]?.name ?? "");
  // A player with an offer here can help, which they would miss if it were folded away.
  const helps = view.you.role !== "gm" && offersOf(view, prompt.id).length > 0;
  return (
    <details class="awaited" open={helps}>
      <summary>
        {prompt.title} <small>waiting for {listed(names) || "the players"}</small>
      </summary>
      <div class="stack">
        <Details prompt={prompt} small />
      </div>
    </details>
  );
}
