import { Problem } from "../../ui/Card";
import { Lobby } from "./Lobby";

/** For a link that may be good, so that nobody throws it away. */
export function Outage({ problem }: { problem?: string }) {
  return (
    <Lobby title="The table is out of reach">
      <Problem text={problem} />
      <p>Keep this link. The page goes on by itself once the table is back.</p>
    </Lobby>
  );
}
