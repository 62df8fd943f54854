import { useEffect, useState } from "preact/hooks";
import { AddFiles, arrived, bringIn } from "../../kit/AddFiles";
import { lazyDialog } from "../../kit/lazyDialog";
import { useTable } from "../../session/table";
import { Card } from "../../ui/Card";
import { Icon } from "../../ui/Icon";
import "./drop.css";

const FilesDialog = lazyDialog(async () => (await import("./FilesDialog")).FilesDialog);

/** A browser repeats `dragover` at least this often, and says nothing reliable when a drag ends. */
const DRAG_MS = 600;

export function FilesCard() {
  return (
    <Card title="Files">
      <p class="hint">
        Bring in maps, random tables, notes and games. You can also drop or paste files on any page.
      </p>
      <div class="offers">
        <AddFiles class="small">
          <Icon name="plus" /> Add files
        </AddFiles>
      </div>
    </Card>
  );
}

/** Takes the files that a GM drops or pastes anywhere, unless something nearer has taken them. */
export function FileDrop() {
  const table = useTable();
  const [dragging, setDragging] = useState(false);
  const [open, setOpen] = useState(false);
  useEffect(() => {
    const leaving = new AbortController();
    let timer: ReturnType<typeof setTimeout>;
    const isOurs = (event: Event) =>
      table.isGm &&
      !event.defaultPrevented &&
      !document.querySelector("dialog[open]:not(:has(.file-list))");
    const onDrag = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      const [ours, dropped] = [isOurs(event), event.type === "drop"];
      // Otherwise the browser would leave the table to show the file.
      event.preventDefault();
      clearTimeout(timer);
      timer = setTimeout(() => setDragging(false), DRAG_MS);
      setDragging(ours && !dropped);
      if (ours && dropped) bringIn(event.dataTransfer.files);
    };
    const onPaste = (event: ClipboardEvent) => {
      const data = event.clipboardData;
      if (!data?.files.length || !isOurs(event)) return;
      // Office programs copy a picture of the text along with the text.
      const typing = document.activeElement?.matches("input, textarea");
      if (typing && data.types.includes("text/plain")) return;
      event.preventDefault();
      bringIn(data.files);
    };
    addEventListener("dragover", onDrag, leaving);
    addEventListener("drop", onDrag, leaving);
    addEventListener("paste", onPaste, leaving);
    return () => {
      leaving.abort();
      arrived.value = [];
    };
  }, [table]);

  const waiting = arrived.value.length > 0;
  useEffect(() => {
    if (waiting) setOpen(true);
  }, [waiting]);
  const close = () => {
    // Any that are left never reached the dialog, because its code didn't load.
    arrived.value = [];
    setOpen(false);
  };
  return (
    <>
      {dragging && !open && <p class="drop-cover">Drop to add to the campaign</p>}
      {open && <FilesDialog onClose={close} />}
    </>
  );
}
