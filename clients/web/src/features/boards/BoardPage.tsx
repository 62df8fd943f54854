import { signal } from "@preact/signals";
import type { RenderableProps } from "preact";
import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { offersOf } from "../../kit/Offers";
import type { Board } from "../../protocol";
import { useFollow } from "../../session/hooks";
import { type Table, useTable, useView } from "../../session/table";
import { Card, Empty } from "../../ui/Card";
import { activityOf } from "./activity";
import { BoardBar } from "./BoardBar";
import { BoardPicker } from "./BoardPicker";
import { BoardInput } from "./boardInput";
import { asPlayersSee } from "./fog";
import { pressKeyOnTools } from "./keys";
import { useLeading } from "./leading";
import type { Marking } from "./markers";
import { NewBoard } from "./NewBoard";
import { Stage } from "./Stage";
import { Toolbar, ZoomControls } from "./Toolbar";
import { Tray } from "./Tray";
import { useTracking } from "./tracking";
import "./boards.css";

/** Each board stays as it was left, zoom and all, while other pages are looked at. */
class PageState {
  readonly inputs = new Map<string, BoardInput>();
  /** The board that this seat turned to, and which was current then. */
  readonly turned = signal<{ to: string; current: string | null } | null>(null);
  /** The boards that there were when the list was last seen. */
  known?: string[];
}
const states = new WeakMap<Table, PageState>();

interface SurfaceProps {
  state: PageState;
  id: string;
  whole: Board;
  marking?: Marking;
  onPick(): void;
}

function Surface({ state, id, whole, marking, onPick }: SurfaceProps) {
  const table = useTable();
  const input = state.inputs.get(id) ?? new BoardInput(table, id, whole);
  state.inputs.set(id, input);
  const { seesAsPlayers } = input;
  useFollow(seesAsPlayers ? "npcs" : "");
  const npcs = input.view.npc_list;
  const board = useMemo(
    () => (seesAsPlayers ? asPlayersSee(whole, npcs) : whole),
    [whole, seesAsPlayers, npcs],
  );
  input.board = board;
  input.onMark = marking?.add && ((place) => marking.add?.(id, place));
  const markers = marking?.useMarkers(id);
  useLeading(input);
  // A player's own token may be put down, or moved by the GM, somewhere out of sight.
  useTracking(
    input,
    (token) => !input.isGm && input.holds(token) && !input.carrying.places.peek()[token],
  );
  const sought = table.soughtBoard.value;
  useEffect(() => {
    if (sought?.board !== id) return;
    const { width, height } = input.camera.shot.peek();
    if (sought.at) input.camera.show({ width, height, ...sought.at });
    table.soughtBoard.value = null;
  }, [sought]);
  return (
    <div class={`board-surface ${board.secret ? "secret" : ""}`}>
      {/* biome-ignore lint/a11y: it only hears the keys of the buttons inside it */}
      <div class="board-layout" onKeyDown={(event) => pressKeyOnTools(input, event)}>
        <BoardBar input={input} onPick={onPick} />
        <Toolbar input={input} />
        <Tray input={input} />
        <ZoomControls input={input} />
        <Stage input={input} board={board} markers={markers} />
      </div>
      <p class="unseen" role="status">
        {activityOf(table).announcement.value}
      </p>
    </div>
  );
}

export function BoardPage({ marking }: RenderableProps<{ marking?: Marking }>) {
  const table = useTable();
  const view = useView();
  const { board_list: list, current_board: current } = view;
  const state = states.get(table) ?? new PageState();
  states.set(table, state);
  const [open, setOpen] = useState<"picker" | "new" | "">("");
  const close = (which: string) => () => setOpen((now) => (now === which ? "" : now));
  const turnTo = (to: string) => {
    state.turned.value = { to, current };
  };

  const ids = Object.keys(list ?? {});
  const mayMake = offersOf(view, "boards").length > 0;
  const sought = table.soughtBoard.value?.board;
  useLayoutEffect(() => void (sought && turnTo(sought)), [sought]);
  // A GM is shown the board that has just been made, though it isn't on the table.
  useLayoutEffect(() => {
    if (!list || !mayMake) return;
    const made = ids.findLast((key) => state.known && !state.known.includes(key));
    if (made) turnTo(made);
    state.known = ids;
  }, [list, mayMake]);

  const turned = state.turned.value;
  // Everyone follows when the GM shows another board.
  const wanted = turned?.current === current && (!list || turned.to in list) ? turned.to : current;
  const id = wanted ?? ids.at(-1) ?? "";
  useFollow("boards");
  useFollow(id);
  const board = view.boards[id];
  const make = mayMake ? () => setOpen("new") : undefined;
  return (
    <>
      {board ? (
        <Surface
          key={id}
          {...{ state, id, marking }}
          whole={board}
          onPick={() => setOpen("picker")}
        />
      ) : list && !list[id] ? (
        <Card title="Maps and handouts">
          <Empty>
            Put a map, a picture or blank paper on the table. Cover it with fog, and let the party
            explore it.
          </Empty>
          {make && (
            <div class="offers">
              <button type="button" class="button primary" onClick={make}>
                New board
              </button>
            </div>
          )}
        </Card>
      ) : (
        <div class="board-surface">
          <p class="board-awaited" role="status">
            {table.connection.status.value === "live"
              ? "Loading the board…"
              : "The board will open when the connection is back."}
          </p>
        </div>
      )}
      {open === "picker" && (
        <BoardPicker shown={id} onPick={turnTo} onNew={make} onClose={close("picker")} />
      )}
      {open === "new" && <NewBoard onClose={close("new")} />}
    </>
  );
}
