import { campaignPath, request } from "../net/api";
import type { View } from "../protocol";
import { type HeldSeat, holdSeat } from "../storage";
import { tableAddress } from "./routes";

/** The address on show. The home page has two, which count as one. */
export const here = () => location.hash || "#/";

/**
 * For a token whose seat the page doesn't know yet. Whoever has meanwhile left the address that
 * they asked `from` gets the seat in their list, and stays where they are.
 */
export async function openSeat(campaign: string, token: string, from = here()) {
  const { view } = await request<{ view: View }>(campaignPath(campaign, "view?light=1"), token);
  const { seat } = view.you;
  const name = view.seats[seat]?.name ?? "";
  const held = { campaign, seat, token, name, title: view.name, ruleset: view.ruleset };
  if (here() === from) goToSeat(held);
  else holdSeat(held);
}

/** Keeps a token on this device and goes to its table, leaving no secret in the address bar. */
export function goToSeat(held: HeldSeat): void {
  holdSeat(held);
  const address = tableAddress(held);
  // The page may have been waiting for this seat at the table's own address.
  if (location.hash === address) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.replace(address);
}
