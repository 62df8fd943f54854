import type { ComponentChildren } from "preact";
import type { Line, Passage, Roll } from "../protocol";
import { useTable, useView } from "../session/table";
import { Tag } from "../ui/Card";
import { Dice } from "../ui/Dice";
import { Sentence } from "../ui/direction";
import { useFetched } from "../ui/hooks";
import { Icon } from "../ui/Icon";
import { AsTyped, LazyMarkdown, MARKED_UP } from "../ui/LazyMarkdown";
import { lazily } from "../ui/lazily";
import { gradeOf } from "../ui/Stakes";
import { listed, signed, timeOf, titled } from "../ui/words";
import { Badge } from "./Badge";
import { Face } from "./Face";

const Fingerprint = lazily(async () => (await import("./Fingerprint")).Fingerprint);
const Talk = lazily(async () => (await import("./Talk")).Talk, AsTyped);
const CardRow = lazily(async () => (await import("../ui/PlayingCard")).CardRow);

/** Most talk has no link and no picture, and needs none of the journal's code. */
function Spoken({ text, seq }: { text: string; seq: number }) {
  return /\[\[|\]\(file:/.test(text) ? (
    <Talk text={text} seq={seq} />
  ) : (
    <LazyMarkdown text={text} />
  );
}

export function RollView({ roll }: { roll: Roll }) {
  const [die, other] = roll.dice;
  // One die that bears its number is its own total. A d6 has pips.
  const plain = !other && die?.face === roll.total && !die.shows && die.sides !== 6;
  return (
    <div class={`roll ${gradeOf(roll.stakes, roll.outcome)}`}>
      <Dice dice={roll.dice} />
      {roll.total !== null && !plain && <b class="total">{roll.total}</b>}
      {roll.outcome && <b class="outcome">{titled(roll.outcome)}</b>}
    </div>
  );
}

/** What was rolled, with what and against whom. */
function Terms({ roll: { stakes } }: { roll: Roll }) {
  const unit = stakes.unit === "dice" ? "d" : "";
  const added = stakes.sources.map(({ label, amount }) => `${label} ${signed(amount)}${unit}`);
  const notes = stakes.notes.filter((note) => !stakes.sources.some(({ label }) => label === note));
  const terms = [...notes, ...added];
  return terms.length ? <small class="hint">{terms.join(" · ")}</small> : null;
}

function Hearers({ line, sender }: { line: Line; sender: string | null }) {
  const { audience = "table", speech } = line;
  const { seats, you } = useView();
  const named = /^seats?:(.+)/.exec(audience)?.[1]?.split(",") ?? [];
  const to = named.filter(
    (seat) => seat !== sender || (named.length === 1 && audience.startsWith("seats:")),
  );
  const gmAlone = audience === "gm_only" || seats[sender ?? ""]?.role === "gm";
  const names = to.map((seat) => (seat === you.seat ? "you" : (seats[seat]?.name ?? "")));
  const forWhom = `${speech ? "Whisper to" : "For"} ${listed(names)}`;
  return (
    <span class="hearers">
      <Icon name="lock" />
      {to.length ? forWhom : gmAlone ? "GM only" : "Whisper to the GM"}
    </span>
  );
}

function Voiced({ by }: { by: string | null }) {
  return <small> in character, by {useView().seats[by ?? ""]?.name}</small>;
}

/** The page of the journal that a line is about. */
export const pageIn = ({ about }: Line) => about?.find((id) => /^note\d/.test(id));

function OpenPage({ id }: { id: string }) {
  const { panels } = useTable();
  return (
    <button type="button" class="open-page" onClick={() => panels.open({ kind: "page", id })}>
      Open
    </button>
  );
}

function LineView({ line, sender, seq }: { line: Line; sender: string | null; seq: number }) {
  const page = pageIn(line);
  const { speech, roll, mark, cards, result, audience = "table" } = line;
  const text = result ? line.text.slice(0, -result.length) : line.text;
  const open = audience === "table";
  const kind = speech ? `speech ${speech.in_character ? "in-character" : ""}` : "";
  return (
    <div class={`line ${kind} ${mark ? `mark-${mark}` : ""} ${open ? "" : "private"}`}>
      {!open && <Hearers line={line} sender={sender} />}
      {speech?.in_character && <Face id={line.about?.at(-1) ?? ""} name={speech.speaker} />}
      {speech && (
        <b class="speaker">
          {speech.speaker}
          {speech.in_character && <Voiced by={sender} />}
        </b>
      )}
      {speech ? (
        <Spoken text={speech.text} seq={seq} />
      ) : line.rule && !roll && MARKED_UP.test(text) ? (
        <LazyMarkdown text={text} />
      ) : (
        <p class="prose">
          <Sentence text={text} isolates={line.isolates} />
          {page && <OpenPage id={page} />}
        </p>
      )}
      {cards?.length ? <CardRow cards={cards} /> : roll && <RollView roll={roll} />}
      {line.rule && roll && <Terms roll={roll} />}
      {result && (
        <p class="result" dir="auto">
          {result}
        </p>
      )}
      {line.revised && <Tag tone="warn">{line.revised}</Tag>}
    </div>
  );
}

interface PassageProps {
  passage: Passage;
  /** More classes. */
  look?: string;
  besideBadge?: ComponentChildren;
  /** Its controls. */
  children?: ComponentChildren;
}

/** One entry, told. */
export function PassageView({ passage, look = "", besideBadge, children }: PassageProps) {
  const { seq, at, seat, lines, struck, hidden } = passage;
  return (
    <li
      class={`passage ${struck ? "struck" : ""} ${hidden ? "unheard" : ""} ${look}`}
      data-seq={seq}
      tabIndex={-1}
    >
      <div class="passage-lines">
        {lines.map((line, index) => (
          <LineView key={index} line={line} sender={seat} seq={seq} />
        ))}
        {!struck && lines.some(({ mark }) => mark === "session") && (
          <Fingerprint of={(ending) => ending.seq === seq} withRecap />
        )}
        {passage.proof && (
          <div class="passage-proof">
            <Badge passage={passage} />
            {besideBadge}
          </div>
        )}
      </div>
      <div class="passage-margin">
        <small title={timeOf(at)}>
          {struck && "Undone "}#{seq}
        </small>
        {children}
      </div>
    </li>
  );
}

const MOST_CITED = 20;

/** Earlier entries, quoted. */
export function Cited({ seqs }: { seqs: number[] }) {
  const { story } = useTable();
  const find = () => Promise.all(seqs.slice(0, MOST_CITED).map((seq) => story.find(seq)));
  const passages = useFetched(find, [seqs.join(), story.retold.value]).value ?? [];
  return (
    <ol class="cited">
      {passages.map((passage) => passage && <PassageView key={passage.seq} passage={passage} />)}
      {seqs.length > MOST_CITED && <li>and {seqs.length - MOST_CITED} more</li>}
    </ol>
  );
}
