import type { Invite } from "../../protocol";
import { getStored } from "../../storage";
import { lazily } from "../../ui/lazily";

const InternetInvite = lazily(
  async () => (await import("../../kit/InternetInvite")).InternetInvite,
);

/** The invite card's part about the tunnel, which only the host can start. */
export function OverTheInternet({ invite, onChange }: { invite: Invite; onChange(): void }) {
  const hostKey = getStored<string>("hostKey");
  if (hostKey) return <InternetInvite {...{ hostKey, onChange }} />;
  return invite.invite_url.startsWith("https:") ? null : (
    <p class="hint">
      For friends in other places, the host presses “Invite over the internet” on the host's page.
    </p>
  );
}
