import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Card, Cards, Empty, Tag } from "../kit/Card";
import { Icon, IconButton } from "../kit/Icon";
import { More, offersOf } from "../kit/Offers";
import { Seal } from "../kit/Party";
import { Markdown } from "../markdown/Markdown";
import type { Offer } from "../protocol";
import { useView } from "../table/table";
import { Editor, type EditorProps } from "./Editor";
import "./notes.css";

const NOTE = { title: "Title", text: "Text" };
const NPC = { name: "Name", description: "What the table knows", gm_notes: "The GM's notes" };

type Subject = Pick<EditorProps, "labels" | "current" | "audience">;

/** A button that opens the editor on an offer: a pencil if it has a `name` to edit. */
function Write({ offer, name, ...subject }: Subject & { offer?: Offer; name?: string }) {
  const [open, setOpen] = useState(false);
  if (!offer) return null;
  const { revision: _, ...command } = offer.command;
  const title = name ? `Edit ${name}` : offer.label;
  return (
    <>
      {name ? (
        <IconButton icon="pencil" label={title} onClick={() => setOpen(true)} />
      ) : (
        <button type="button" class="button small" onClick={() => setOpen(true)}>
          <Icon name="plus" /> {title}
        </button>
      )}
      {open && (
        <Editor title={title} command={command} onClose={() => setOpen(false)} {...subject} />
      )}
    </>
  );
}

interface LeafProps extends Subject {
  id: string;
  name: string;
  secret: boolean;
  seal?: boolean;
  children: ComponentChildren;
}

function Leaf({ id, name, secret, seal, children, ...subject }: LeafProps) {
  const [edit] = offersOf(useView(), id, "edit");
  return (
    <Card
      class={`leaf ${secret ? "secret" : ""}`}
      title={
        <>
          {seal && <Seal id={id} name={name} />}
          {name}
        </>
      }
      aside={
        <>
          {secret && <Tag tone="secret">GM only</Tag>}
          <Write offer={edit} name={name} {...subject} />
          <More about={id} group="manage" name={name} />
        </>
      }
    >
      {children}
    </Card>
  );
}

function Shelf(props: { title: string; adding: ComponentChildren; children: ComponentChildren }) {
  return (
    <>
      <div class="row spread shelf">
        <h2>{props.title}</h2>
        {props.adding}
      </div>
      {props.children}
    </>
  );
}

function Notes({ secretOnly }: { secretOnly?: boolean }) {
  const view = useView();
  const notes = Object.entries(view.notes)
    .filter(([, note]) => note.secret || !secretOnly)
    .sort(([, a], [, b]) => a.title.localeCompare(b.title, undefined, { numeric: true }));
  const [add] = offersOf(view, "notes");
  return (
    <Shelf
      title={secretOnly ? "Secret notes" : "Notes"}
      adding={<Write offer={add} labels={NOTE} audience={secretOnly ? "gm" : "table"} />}
    >
      {!notes.length && !secretOnly && (
        <Empty>Clues, debts and plans. Everyone at the table can write here.</Empty>
      )}
      <Cards>
        {notes.map(([id, note]) => (
          <Leaf
            key={id}
            id={id}
            name={note.title}
            secret={note.secret}
            labels={NOTE}
            current={note}
          >
            <Markdown text={note.text} />
          </Leaf>
        ))}
      </Cards>
    </Shelf>
  );
}

function Npcs() {
  const view = useView();
  const npcs = Object.entries(view.npcs).sort(([, a], [, b]) => a.name.localeCompare(b.name));
  return (
    <Shelf title="People" adding={<Write offer={offersOf(view, "npcs")[0]} labels={NPC} />}>
      {!npcs.length && <Empty>The people whom the story meets will be here.</Empty>}
      <Cards>
        {npcs.map(([id, npc]) => (
          <Leaf
            key={id}
            id={id}
            name={npc.name}
            secret={npc.secret}
            seal
            labels={NPC}
            current={npc}
          >
            <Markdown text={npc.description} />
            {npc.gm_notes && (
              <div class="line private">
                <span class="hearers">
                  <Icon name="lock" /> The GM's notes
                </span>
                <Markdown text={npc.gm_notes} />
              </div>
            )}
          </Leaf>
        ))}
      </Cards>
    </Shelf>
  );
}

export function NotesPage() {
  return (
    <>
      <Notes />
      <Npcs />
    </>
  );
}

/** For a game's GM screen. */
export function SecretNotes() {
  return useView().you.role === "gm" ? <Notes secretOnly /> : null;
}
