import { holdSeat } from "../device";
import { Problem } from "../kit/Card";
import { useFetched } from "../kit/hooks";
import { campaignPath, request } from "../net/api";
import type { View } from "../protocol";
import { tableAddress } from "../routes";
import { Lobby } from "./Lobby";

/** Keeps a token on this device and goes to its table, leaving no secret in the address bar. */
export async function sitDown(campaign: string, token: string): Promise<void> {
  const { view } = await request<{ view: View }>(campaignPath(campaign, "view"), token);
  const { seat } = view.you;
  const name = view.seats[seat]?.name ?? "";
  holdSeat({ campaign, seat, token, name, title: view.name, ruleset: view.ruleset });
  location.replace(tableAddress({ campaign, seat }));
}

export function SeatLink({ campaign, token }: { campaign: string; token: string }) {
  const { problem } = useFetched(() => sitDown(campaign, token), []);
  return (
    <Lobby title={problem ? "This link didn't open a seat" : "Finding your seat…"}>
      <Problem text={problem} />
    </Lobby>
  );
}
