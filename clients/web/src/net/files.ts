/** Files to and from the server. A link can't carry the token, so the page moves them itself. */
import { fetchBody, LONG_WORK_MS, Refusal, refusalIn, UNREACHABLE } from "./api";
import { Transfer } from "./progress";

const LINE_FEED = 10;
/** The system's buffers hide an upload's progress, so it gets longer than a download. */
const UPLOAD_STALL_MS = 60_000;

export function save(name: string, content: BlobPart[]): void {
  const href = URL.createObjectURL(new Blob(content, { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // The browser reads it after the click has returned.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A file that is cut short isn't saved. */
export async function download(path: string, token: string, onLines: (lines: number) => void) {
  let lines = 0;
  const pieces: Blob[] = [];
  const onChunk = (chunk: Uint8Array<ArrayBuffer>) => {
    pieces.push(new Blob([chunk]));
    for (const byte of chunk) if (byte === LINE_FEED) lines++;
    onLines(lines);
  };
  const { headers } = await fetchBody(path, token, { timeout: LONG_WORK_MS, onChunk });
  const named = /filename="?([^";]+)/.exec(headers.get("Content-Disposition") ?? "");
  save(named?.[1] ?? "rollbook", pieces);
}

/** The last whole line of JSON in an answer, which may have more to come. */
function lastLine(text: string, isWhole: boolean): unknown {
  const end = isWhole ? text.trimEnd().length : text.lastIndexOf("\n");
  try {
    return JSON.parse(text.slice(text.lastIndexOf("\n", end - 1) + 1, Math.max(0, end)));
  } catch {
    return null;
  }
}

/**
 * `fetch` can't say how much it has sent. An answer may be several lines of JSON: `onLine` hears the
 * latest as they come, and the last is the result.
 */
export function upload<T>(
  path: string,
  token: string,
  file: Blob,
  onSent?: (part: number) => void,
  onLine?: (line: unknown) => void,
) {
  const request = new XMLHttpRequest();
  const transfer = new Transfer(file.size);
  let timer: ReturnType<typeof setTimeout> | undefined;
  const allow = (milliseconds: number) => {
    clearTimeout(timer);
    timer = setTimeout(() => request.abort(), milliseconds);
  };
  return new Promise<T>((resolve, reject) => {
    request.open("POST", `api/v1/${path}`);
    request.setRequestHeader("Authorization", `Bearer ${token}`);
    request.onprogress = () => onLine?.(lastLine(request.responseText, false));
    request.upload.onprogress = ({ loaded, total }) => {
      // What follows is the server's work, which a full bar would say was done.
      if (loaded === total) transfer.end();
      allow(loaded < total ? UPLOAD_STALL_MS : LONG_WORK_MS);
      transfer.bytes.value = loaded;
      onSent?.(total ? loaded / total : 1);
    };
    request.onloadend = () => {
      clearTimeout(timer);
      transfer.end();
      const { status } = request;
      const response = lastLine(request.responseText, true) as object | null;
      if (status < 300 && response && !("error" in response)) resolve(response as T);
      else reject(status ? refusalIn(status, response) : new Refusal(0, UNREACHABLE));
    };
    allow(UPLOAD_STALL_MS);
    request.send(file);
  });
}
