import { isOutage } from "../../net/api";
import { openSeat } from "../../session/openSeat";
import { Problem } from "../../ui/Card";
import { useRetried } from "../../ui/hooks";
import { Lobby } from "./Lobby";
import { Outage } from "./Outage";

export function SeatLink({ campaign, token }: { campaign: string; token: string }) {
  const { problem, retrying } = useRetried(() => openSeat(campaign, token), isOutage);
  if (retrying) return <Outage problem={problem} />;
  return (
    <Lobby title={problem ? "This link didn't open a seat" : "Finding your seat…"}>
      <Problem text={problem} />
    </Lobby>
  );
}
