import { useEffect, useState } from "preact/hooks";
import { Card, Empty } from "../kit/Card";
import { IconButton } from "../kit/Icon";
import { More, Offers, offersOf } from "../kit/Offers";
import type { Board } from "../protocol";
import { type Table, useTable, useView } from "../table/table";
import { Hand } from "./hand";
import { liveOf } from "./live";
import { NewBoard } from "./NewBoard";
import { Stage } from "./Stage";
import { Lens, Tools, Tray } from "./Tools";
import "./boards.css";

/** Each board stays as it was left, zoom and all, while other pages are looked at. */
interface Desk {
  hands: Map<string, Hand>;
  /** The board that this seat turned to, and which was current then. */
  turned?: { to: string; current: string | null };
}
const desks = new WeakMap<Table, Desk>();

function Surface({ desk, id, board }: { desk: Desk; id: string; board: Board }) {
  const table = useTable();
  const hand = desk.hands.get(id) ?? new Hand(table, id, board);
  desk.hands.set(id, hand);
  hand.board = board;
  return (
    <div class={`board-surface ${board.secret ? "secret" : ""}`}>
      <Tools hand={hand} />
      <div class="board-frame">
        <Stage hand={hand} board={board} />
        <Tray hand={hand} board={board} />
        <Lens hand={hand} />
        {board.secret && <p class="board-secret">Hidden from players</p>}
      </div>
      <p class="unseen" role="status">
        {liveOf(table).told.value}
      </p>
    </div>
  );
}

export function BoardPage() {
  const table = useTable();
  const view = useView();
  const { boards, current_board: current } = view;
  const desk: Desk = desks.get(table) ?? { hands: new Map() };
  desks.set(table, desk);
  const [turned, setTurned] = useState(desk.turned);
  const [making, setMaking] = useState<string[] | null>(null);
  useEffect(() => {
    desk.turned = turned;
  }, [turned]);

  const ids = Object.keys(boards);
  // Everyone follows when the GM shows another board.
  const wanted = turned?.current === current && turned.to in boards ? turned.to : current;
  const id = wanted ?? ids.at(-1) ?? "";
  const board = boards[id];
  const mayMake = offersOf(view, "boards").length > 0;
  function made() {
    const now = table.connection.view.value;
    const to = Object.keys(now?.boards ?? {}).find((key) => !making?.includes(key));
    if (now && to) setTurned({ to, current: now.current_board });
    setMaking(null);
  }
  return (
    <>
      {board ? (
        <div class="board-bar">
          <select
            aria-label="Board"
            value={id}
            onChange={({ currentTarget }) => setTurned({ to: currentTarget.value, current })}
          >
            {Object.entries(boards).map(([key, { name, secret }]) => (
              <option key={key} value={key}>
                {name}
                {secret ? " (hidden)" : key === current && ids.length > 1 ? " (on the table)" : ""}
              </option>
            ))}
          </select>
          <Offers about={id} group="present" small />
          <More about={id} group="manage" name={board.name} />
          {mayMake && <IconButton icon="plus" label="New board" onClick={() => setMaking(ids)} />}
        </div>
      ) : (
        <Card title="Maps and handouts">
          <Empty>
            Put a map, a picture or blank paper on the table. Everyone can move their own token on
            it, draw and point.
          </Empty>
          {mayMake && (
            <div class="offers">
              <button type="button" class="button primary" onClick={() => setMaking(ids)}>
                New board
              </button>
            </div>
          )}
        </Card>
      )}
      {board && <Surface key={id} desk={desk} id={id} board={board} />}
      {making && <NewBoard onClose={made} />}
    </>
  );
}
