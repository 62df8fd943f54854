/** Forms for the usual changes to a game. Each writes into the text. */
import { useState } from "preact/hooks";
import { Dialog, Icon } from "../../kit";
import type { FieldLayout } from "../../protocol";
import { Problem } from "../../ui/Card";
import { useWork } from "../../ui/hooks";
import { lazily } from "../../ui/lazily";
import { type Drafted, type Form, fieldsOf, labelsOf, Questions } from "./Questions";
import { remove, rename } from "./revisingForms";
import { addField, addMove, addTable, keyFrom, setAtTop, unlessPlain } from "./writing";

const TYPES = {
  number: "Number",
  resource: "Resource",
  dots: "Dots",
  track: "Track",
  clock: "Clock",
  tick: "Tick box",
  choice: "One choice",
  choices: "Several choices",
  text: "Text",
  notes: "Notes",
  list: "List",
  dice: "Roll",
  computed: "Computed",
};
const SEERS = { everyone: "Everyone", owner: "Its player and the GM", gm: "Only the GM" };
const OUTCOMES = [
  ["miss", "Miss", "6-"],
  ["partial", "Partial success", "7-9"],
  ["success", "Success", "10+"],
] as const;

const isCounted = ({ type }: FieldLayout) =>
  ["number", "dots", "computed", "track", "resource"].includes(type);

function readable(fields: FieldLayout[]): string {
  const names = fields.filter(isCounted).map(({ key }) => `@${key}`);
  return names.length ? `It can read ${names.slice(0, 12).join(", ")}.` : "";
}

const field: Form = (ask, { layout }) => {
  const label = ask.text("Name", "", { required: true });
  const type = ask.choice("Kind", TYPES);
  const kind = ask.choice("On the sheet of", labelsOf(layout.sheets));
  const known = fieldsOf(layout, kind);
  const bounded = ["dots", "track", "clock", "resource"].includes(type);
  const max = bounded ? ask.number("Out of", 6, type === "resource" ? 1_000_000 : 100) : undefined;
  const options = type.startsWith("choice") ? ask.lines("Options", "One on each line.") : undefined;
  const formulated = type === "computed" || type === "dice";
  const formula =
    formulated && ask.text("Formula", "", { required: true, hint: readable(known), limit: 500 });
  const titles = layout.sheets[kind]?.sections.map(({ title }) => title) ?? [];
  const section = ask.text("Section", titles[0] ?? "Stats", {
    required: true,
    suggestions: titles,
  });
  const seen = ask.choice(
    "Who sees its value",
    layout.sheets[kind]?.kind === "character" ? SEERS : { everyone: SEERS.everyone, gm: SEERS.gm },
  );
  const summary = ask.toggle("Show it on the party's cards");
  const key = keyFrom(
    label,
    known.map(({ key }) => key),
    "field",
  );
  if (known.some((one) => one.label.toLowerCase() === label.toLowerCase()))
    ask.problem ||= `That sheet has ${label} already.`;
  const keys = {
    type,
    label: unlessPlain(label, key),
    max,
    options,
    [type === "dice" ? "start" : "formula"]: formula,
    seen_by: seen !== "everyone" && seen,
    summary,
  };
  return (text) => addField(text, ["sheets", kind, "sections", section], key, keys);
};

const move: Form = (ask, { layout }) => {
  const label = ask.text("Name", "", { required: true });
  const rule = ask.text("When is it made?", "", { multiline: true });
  const kind = ask.choice("On the sheet of", labelsOf(layout.sheets));
  const counted = fieldsOf(layout, kind).filter(isCounted);
  const stats = counted.filter(({ type }) => type === "number" || type === "dots");
  const dice = ask.text("Dice", "2d6", {
    hint: "Leave it empty for a move with no roll.",
    limit: 400,
  });
  const named = (fields: FieldLayout[]) =>
    Object.fromEntries(fields.map(({ key, label }) => [`@${key}`, label]));
  const adds =
    dice &&
    ask.choice("Add", {
      "": "Nothing",
      ...(stats.length > 1 && { ask: "The roller chooses" }),
      ...named(counted),
    });
  const changed = named(counted.filter(({ type }) => type !== "computed"));
  const changes = Object.entries(changed).flatMap(([name, label]) => [
    [`add ${name.slice(1)}`, `${label} +1`],
    [`subtract ${name.slice(1)}`, `${label} −1`],
  ]);
  const effectsOf = (question: string) => {
    const [verb = "", key] = ask
      .choice(question, { "": "Nothing", ...Object.fromEntries(changes) }, true)
      .split(" ");
    return key ? [{ [verb]: key }] : undefined;
  };
  const outcomes = (dice ? OUTCOMES : []).flatMap(([key, name, usual]) => {
    const range = ask.text(`${name} on`, usual, {
      hint: key === "partial" ? "Leave it empty if there is none." : "",
    });
    if (!range) return [];
    const text = ask.text(`${name}: what happens`, "", { limit: 500 });
    return [
      [key, { label: unlessPlain(name, key), range, text, effects: effectsOf(`${name} changes`) }],
    ];
  });
  const effects = dice ? undefined : effectsOf("It changes");
  const key = keyFrom(label, Object.keys(layout.moves), "move");
  const keys = {
    label: unlessPlain(label, key),
    text: rule,
    sheets: layout.sheets[kind]?.kind === "character" ? undefined : [kind],
    roll: adds ? `${dice} + ${adds === "ask" ? "@with" : adds}` : dice,
    effects,
    ask: adds === "ask" ? { with: { type: "field", among: stats.map(({ key }) => key) } } : {},
  };
  return (text) => addMove(text, key, keys, Object.fromEntries(outcomes));
};

const table: Form = (ask) => {
  const label = ask.text("Name", "", { required: true });
  const rows = ask.lines(
    "Rows",
    "One on each line, all as likely. A row can hold dice, such as 2d6 wolves.",
  );
  return (text) => addTable(text, label, rows);
};

const Icons = lazily(async () => {
  await import("../../kit/portraits/picker.css");
  return (await import("../../kit/portraits/Icons")).Icons;
});

const look: Form = (ask, { layout }) => {
  const title = ask.text("Title", layout.title, { required: true });
  const blurb = ask.text("In a line", layout.blurb, { limit: 500 });
  const color = ask.own("Colour", layout.color, (value, set) => (
    <label class="field" key="color">
      <span class="field-label">Colour</span>
      <input
        type="color"
        value={value || "#9d2b21"}
        onInput={(event) => set(event.currentTarget.value)}
      />
    </label>
  ));
  const icon = ask.own("Icon", layout.icon, (value, set) => (
    <Icons shape="cover" key="icon" current={value} onChoose={set} />
  ));
  return (text) => setAtTop(text, { title, blurb, icon, color });
};

const WRITE = "Write it into the game";
const FORMS = {
  "Add a field": { form: field, icon: "plus", submit: WRITE },
  "Add a move": { form: move, icon: "plus", submit: WRITE },
  "Add a table": { form: table, icon: "plus", submit: WRITE },
  Rename: { form: rename, icon: "pencil", submit: "Rename it" },
  Remove: { form: remove, icon: "eraser", submit: "Remove it" },
  "Name and look": { form: look, icon: "pencil", submit: WRITE },
} as const;
type Title = keyof typeof FORMS;

interface FormsProps {
  game: Drafted;
  /** It throws if the game would have a mistake. */
  onEdit(edit: (text: string) => string, explain?: Questions["explain"]): Promise<void>;
}

function FormDialog({
  title,
  game,
  onEdit,
  onClose,
}: FormsProps & { title: Title; onClose(): void }) {
  const [answers, setAnswers] = useState({});
  const { busy, problem, run, clear } = useWork();
  const ask = new Questions({ ...answers }, (name, value) => {
    clear();
    setAnswers((was) => ({ ...was, [name]: value }));
  });
  const edit = FORMS[title].form(ask, game);
  async function submit() {
    if (ask.problem) throw new Error(ask.problem);
    await onEdit(edit, ask.explain);
    onClose();
  }
  return (
    <Dialog
      title={title}
      onClose={onClose}
      onSubmit={() => run(submit)}
      footer={
        <>
          <Problem text={problem} />
          <button type="submit" class="button primary" aria-disabled={busy}>
            {FORMS[title].submit}
          </button>
        </>
      }
    >
      <div class="fields">{ask.shown}</div>
    </Dialog>
  );
}

export function EditorForms(props: FormsProps) {
  const [open, setOpen] = useState<Title>();
  return (
    <>
      {(Object.keys(FORMS) as Title[]).map((title) => (
        <button key={title} type="button" class="button small" onClick={() => setOpen(title)}>
          <Icon name={FORMS[title].icon} /> {title}
        </button>
      ))}
      {open && <FormDialog {...props} title={open} onClose={() => setOpen(undefined)} />}
    </>
  );
}
