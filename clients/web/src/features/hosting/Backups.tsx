import { useState } from "preact/hooks";
import { Dialog } from "../../kit/Dialog";
import { LONG_WORK_MS, Refusal, request } from "../../net/api";
import { upload } from "../../net/files";
import { sleep } from "../../net/sleep";
import type { BackupInfo, CampaignInfo, CheckResult, Restoring, ServerInfo } from "../../protocol";
import { setStored } from "../../storage";
import { Empty, Problem, Tag } from "../../ui/Card";
import { FileButton } from "../../ui/FileButton";
import { useFetched, useWork } from "../../ui/hooks";
import { counted, sizeOf } from "../../ui/words";
import { type Hosted, momentOf } from "./hosted";
import { SaveFile } from "./SaveFile";

const SHOWN = 4;
const KINDS: Record<string, string> = {
  auto: "Automatic",
  manual: "Made by hand",
  uploaded: "Uploaded",
  "before-restore": "What a restore replaced",
};

export function Backups(hosted: Hosted) {
  const { hostKey, server, refresh } = hosted;
  const [chosen, setChosen] = useState<BackupInfo | null>(null);
  const { busy, problem, run } = useWork();
  if (!server.folder) return null;

  async function take() {
    const options = { body: {}, timeout: LONG_WORK_MS };
    const made = await request<BackupInfo>("host/backups", hostKey, options);
    refresh(made.damaged ? "The backup is made, but it holds damage." : "The backup is made.");
  }
  async function bring(file: File) {
    setChosen(await upload<BackupInfo>("host/uploaded-backups", hostKey, file));
    refresh();
  }
  // The message about damage names the backup to restore by its file.
  const named = hosted.campaigns.some((info) => info.damaged_entry);
  const rows = (backups: BackupInfo[]) => (
    <ul class="lines">
      {backups.map((backup) => (
        <li key={backup.name}>
          <span>
            <strong>{momentOf(backup.at)}</strong> {backup.damaged && <Tag tone="bad">Damaged</Tag>}
            <small class="hint">
              {KINDS[backup.kind]} · {sizeOf(backup.size)}
            </small>
            {named && <small class="hint">{backup.name}</small>}
          </span>
          <button type="button" class="button small" onClick={() => setChosen(backup)}>
            Save or restore
          </button>
        </li>
      ))}
    </ul>
  );
  const older = server.backups.slice(SHOWN);
  return (
    <section class="stack" aria-label="Backups">
      <h2 class="rule">Backups</h2>
      <p class="hint">
        {server.backs_up ? "One is made every hour of play." : "Automatic backups are off."} They
        are on the same disk as the campaigns, so save one elsewhere now and then.
      </p>
      {server.backups.length ? rows(server.backups.slice(0, SHOWN)) : <Empty>None yet.</Empty>}
      {older.length > 0 && (
        <details>
          <summary>Older ({older.length})</summary>
          {rows(older)}
        </details>
      )}
      <div class="offers">
        <button type="button" class="button small" aria-disabled={busy} onClick={() => run(take)}>
          Back up now
        </button>
        <FileButton accept="" class="small" onFile={(file) => run(() => bring(file))}>
          Restore from a file
        </FileButton>
      </div>
      {busy && <progress aria-label="Copying and checking" />}
      <Problem text={problem} />
      {chosen && <Restore backup={chosen} hosted={hosted} onClose={() => setChosen(null)} />}
    </section>
  );
}

/** Each campaign's name, and what restoring would do to it. */
function changes(now: CampaignInfo[], then: CheckResult["campaigns"]) {
  const change = ({ campaign, seq }: CampaignInfo) => {
    const entries = then.find((old) => old.campaign === campaign)?.entries;
    if (entries === undefined) return "is removed: it isn't in this backup";
    if (entries === seq) return "has as many entries as now";
    const difference = counted(Math.abs(seq - entries), "entry", "entries");
    return entries < seq ? `goes back by ${difference}` : `gains ${difference}`;
  };
  const added = then.filter((old) => !now.some(({ campaign }) => campaign === old.campaign));
  return [
    ...now.map((info) => ({ ...info, change: change(info) })),
    ...added.map((old) => ({ ...old, change: "is added" })),
  ];
}

/** Waits for the server to serve again. Its key is the backup's, unless the restore failed. */
async function afterRestore(keys: string[], run: string) {
  const deadline = Date.now() + LONG_WORK_MS;
  for (let attempt = 0; ; attempt++) {
    await sleep(500);
    const key = keys[attempt % keys.length];
    try {
      const server = await request<ServerInfo>("host", key);
      if (server.run !== run) return { key, server };
    } catch (error) {
      if (!(error instanceof Refusal) || Date.now() > deadline) throw error;
    }
  }
}

function Restore(props: { backup: BackupInfo; hosted: Hosted; onClose(): void }) {
  const { backup, hosted, onClose } = props;
  const { busy, problem, run } = useWork();
  const options = { body: { backup: backup.name }, timeout: LONG_WORK_MS };
  const { value: held, problem: unread } = useFetched(
    () => request<CheckResult>("host/checks", hosted.hostKey, options),
    [backup],
  );
  async function restore() {
    const { host_key } = await request<Restoring>("host/restores", hosted.hostKey, options);
    const { key, server } = await afterRestore([host_key, hosted.hostKey], hosted.server.run);
    setStored("hostKey", key);
    if (server.restore_problem) throw new Error(server.restore_problem);
    onClose();
    hosted.refresh("The backup is restored.");
  }
  const sound = held && !held.faults.length;
  return (
    <Dialog
      title={`The backup of ${momentOf(backup.at)}`}
      onClose={onClose}
      onSubmit={() => sound && run(restore)}
      footer={
        sound && (
          <button type="submit" class="button perilous" aria-disabled={busy}>
            {busy ? "Restoring…" : "Restore this backup"}
          </button>
        )
      }
    >
      <SaveFile path={`host/backups/${backup.name}`} hostKey={hosted.hostKey}>
        Save a copy
      </SaveFile>
      <p class="hint">It holds every campaign's secrets and the host key, so keep it private.</p>
      {!held && !unread && <progress aria-label="Checking the backup" />}
      {sound && (
        <>
          <h3>If you restore it</h3>
          <ul class="lines">
            {changes(hosted.campaigns, held.campaigns).map(({ campaign, name, change }) => (
              <li key={campaign}>
                <span>
                  <strong>{name}</strong> {change}.
                </span>
              </li>
            ))}
          </ul>
          <p class="advice">
            Everyone is disconnected for a moment, and players who saw later play are warned that it
            is gone. What you have now is kept among the backups, so you can go back to it.
          </p>
        </>
      )}
      {held && !sound && (
        <Problem text={`It can't be restored, since it holds damage: ${held.faults.join("; ")}.`} />
      )}
      <Problem text={problem || unread} />
    </Dialog>
  );
}
