/** A stored PDF, drawn by pdf.js, since phones' browsers show none inside a page. */
import { signal } from "@preact/signals";
import {
  GlobalWorkerOptions,
  getDocument,
  type PDFDocumentProxy,
} from "pdfjs-dist/legacy/build/pdf.mjs";
// Copied as it comes: bundling it would double the time of the build.
import workerUrl from "pdfjs-dist/legacy/build/pdf.worker.min.mjs?url";
import { useEffect, useRef, useState } from "preact/hooks";
import { fetchBody } from "../../net/api";
import { save } from "../../net/files";
import { useResource } from "../../session/hooks";
import { useTable } from "../../session/table";
import { getStored, setStored } from "../../storage";
import { Problem } from "../../ui/Card";
import { useFetched } from "../../ui/hooks";
import { IconButton } from "../../ui/Icon";
import { Pick } from "../../ui/Pick";
import { upTo } from "../../ui/words";

const WIDTH = 1600;
const TALLEST = 4000;

GlobalWorkerOptions.workerPort = new Worker(workerUrl, { type: "module" });

/** The page that this device is on in each PDF, which a handout and the journal under it share. */
const turnedTo = signal<Record<string, number>>({});

/** The page as a picture, and its words for those who can't see one. */
async function drawn(document_: PDFDocumentProxy, number: number, superseded: AbortSignal) {
  const page = await document_.getPage(number);
  superseded.throwIfAborted();
  const { width, height } = page.getViewport({ scale: 1 });
  const viewport = page.getViewport({ scale: Math.min(WIDTH / width, TALLEST / height) });
  const canvas = Object.assign(document.createElement("canvas"), {
    width: viewport.width,
    height: viewport.height,
  });
  const drawing = page.render({ canvas, viewport });
  superseded.onabort = () => drawing.cancel();
  await drawing.promise;
  superseded.onabort = null;
  const { items } = await page.getTextContent();
  const words = items.map((item) => ("str" in item ? item.str : "")).join(" ");
  return { number, src: canvas.toDataURL("image/jpeg", 0.9), words };
}

export function Pdf({ digest, name }: { digest: string; name: string }) {
  const table = useTable();
  const key = `pdfPage:${digest}`;
  const [first] = useState(() => getStored<number>(key) ?? 1);
  const number = turnedTo.value[digest] ?? first;
  const top = useRef<HTMLElement>(null);
  function turnTo(wanted: number) {
    turnedTo.value = { ...turnedTo.value, [digest]: wanted };
    setStored(key, wanted);
    top.current?.scrollIntoView({ block: "nearest" });
  }
  const [zoomed, setZoomed] = useState(false);
  const file = useResource(async () => {
    const path = table.path(`images/${digest}${table.replay.momentQuery}`);
    return new Blob((await fetchBody(path, table.held.token)).pieces);
  }, [digest]);
  const opened = useFetched(
    async () => file.value && getDocument({ data: await file.value.arrayBuffer() }).promise,
    [file.value],
  );
  const pdf = opened.value;
  useEffect(() => () => void pdf?.cleanup(), [pdf]);
  const page = useFetched(
    async (superseded) => pdf && drawn(pdf, number, superseded),
    [pdf, number],
  );
  const last = pdf?.numPages ?? 1;
  const unread = (opened.problem || page.problem) && "This PDF can't be shown here. Download it.";
  const problem = file.problem || unread;
  return (
    <span class="page-pdf">
      <b ref={top}>{name}</b>
      <span class="row">
        {last > 1 && (
          <>
            <IconButton
              icon="left"
              label="Previous page"
              repeats
              disabled={number === 1}
              onClick={() => turnTo(number - 1)}
            />
            <Pick
              label="Go to page"
              value={String(number)}
              options={upTo(last).map((index) => [String(index + 1), `${index + 1} of ${last}`])}
              onPick={(picked) => turnTo(Number(picked))}
            />
            <span role="status" class="unseen">
              Page {number}
            </span>
            <IconButton
              icon="right"
              label="Next page"
              repeats
              disabled={number === last}
              onClick={() => turnTo(number + 1)}
            />
          </>
        )}
        <IconButton
          icon={zoomed ? "minus" : "plus"}
          label={zoomed ? "Zoom out" : "Zoom in"}
          disabled={!page.value}
          onClick={() => setZoomed(!zoomed)}
        />
        <IconButton
          icon="download"
          label={`Download ${name}`}
          disabled={!file.value}
          onClick={() => file.value && save(name, [file.value])}
        />
      </span>
      <Problem text={problem} />
      {!page.value && !problem && <span class="hint">Loading the PDF…</span>}
      {page.value && (
        <span
          key={page.value.number}
          class={`pdf-sheet ${zoomed ? "zoomed" : ""}`}
          aria-busy={page.value.number !== number}
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
          tabIndex={0}
        >
          <img
            src={page.value.src}
            alt={page.value.words || `Page ${page.value.number} of ${name}`}
          />
        </span>
      )}
    </span>
  );
}
