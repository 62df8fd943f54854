import { signal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { messageOf, Refusal, UNREACHABLE } from "../../net/api";
import { upload } from "../../net/files";
import type { CampaignMade, ImportProgress } from "../../protocol";
import { here, openSeat } from "../../session/openSeat";
import { Problem } from "../../ui/Card";

// An import can take minutes, and goes on while the host is on another page.
const running = signal<{ stage: string; part: number } | null>(null);
const problem = signal("");

function onSent(part: number): void {
  if (part < 1) running.value = { stage: "Sending the file…", part };
  else onChecked(0);
}

function onChecked(part: number): void {
  running.value = { stage: "Checking every entry…", part };
}

function onLine(line: unknown): void {
  const { checked, size } = (line ?? {}) as Partial<ImportProgress>;
  if (checked && size) onChecked(checked / size);
}

async function bring(file: File, hostKey: string): Promise<void> {
  const from = here();
  problem.value = "";
  onSent(0);
  try {
    const made = await upload<CampaignMade>("imports?progress=1", hostKey, file, onSent, onLine);
    // An answer that was cut short ends on a line of progress.
    if (!made.token) throw new Refusal(0, UNREACHABLE);
    await openSeat(made.campaign, made.token, from);
  } catch (error) {
    problem.value = messageOf(error);
  }
  running.value = null;
}

export function Import({ hostKey }: { hostKey: string }) {
  const chooser = useRef<HTMLInputElement>(null);
  function chosen(input: HTMLInputElement) {
    const [file] = input.files ?? [];
    // Choosing the same file again, once it is mended, must count as a change.
    input.value = "";
    if (file && !running.value) void bring(file, hostKey);
  }
  const { stage, part } = running.value ?? {};
  return (
    <div class="stack">
      <h2 class="rule">From an export</h2>
      <input ref={chooser} type="file" hidden onChange={(e) => chosen(e.currentTarget)} />
      <button
        type="button"
        class="button"
        aria-disabled={Boolean(stage)}
        onClick={() => stage || chooser.current?.click()}
      >
        {stage ?? "Import a campaign"}
      </button>
      {stage && <progress key={stage} aria-label={stage} value={part} />}
      <Problem text={problem.value} />
    </div>
  );
}
