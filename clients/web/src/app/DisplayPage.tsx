import { useEffect } from "preact/hooks";
import { BoardView } from "../features/boards/BoardView";
import { Display } from "../features/display/Display";
import { inch } from "../features/display/ScreenSettings";
import { Lobby } from "../features/lobby/Lobby";
import { TableContext } from "../session/table";
import { useConnected } from "./TablePage";

interface DisplayPageProps {
  campaign: string;
  token: string;
  overlay: boolean;
  /** Whether it shows the board. */
  mapped: boolean;
}

/** The token stays in the address, so that a bookmark or OBS can open it again. */
export function DisplayPage({ campaign, token, overlay, mapped }: DisplayPageProps) {
  const table = useConnected({
    campaign,
    token,
    seat: "display",
    title: "",
    ruleset: "",
    name: "",
  });
  const [view, status] = [table.view.value, table.connection.status.value];
  useEffect(() => {
    table.drawn.value = true;
  }, [table]);
  // Any other seat's token would put its secrets on the wall.
  if (status === "shut_out" || status === "gone" || (view && view.you.role !== "spectator")) {
    return (
      <Lobby title="This link doesn't open the display">
        <p>The GM has the current one: on the Table page, under Display and stream.</p>
      </Lobby>
    );
  }
  if (!view) return overlay ? null : <Lobby title="Opening the display…" />;
  const id = mapped ? view.current_board : null;
  return (
    <TableContext.Provider value={table}>
      <Display overlay={overlay} board={id && <BoardView id={id} led square={inch.value} />} />
    </TableContext.Provider>
  );
}
