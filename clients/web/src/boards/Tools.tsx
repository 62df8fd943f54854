import { useState } from "preact/hooks";
import { Icon, IconButton, type IconName } from "../kit/Icon";
import { offersOf, Take } from "../kit/Offers";
import { titled } from "../kit/words";
import type { Board, Color, Token } from "../protocol";
import { useTable, useView } from "../table/table";
import { undo } from "../table/undo";
import { wholeOf } from "./camera";
import type { Hand, Tool } from "./hand";
import { liveOf } from "./live";
import { nameOf } from "./Pieces";
import { ZOOM_STEP } from "./Stage";

const TOOLS: [Tool, IconName][] = [
  ["move", "move"],
  ["ping", "target"],
  ["draw", "pencil"],
  ["erase", "eraser"],
];
const COLORS: Color[] = ["red", "orange", "green", "blue", "purple", "black", "white"];
const LARGEST_TOKEN = 6;

function Inks({ value, onPick }: { value: Color; onPick(color: Color): void }) {
  return COLORS.map((color) => (
    <button
      key={color}
      type="button"
      class={`swatch ink-${color}`}
      aria-label={titled(color)}
      aria-pressed={color === value}
      onClick={() => onPick(color)}
    />
  ));
}

export function Tools({ hand }: { hand: Hand }) {
  const table = useTable();
  const [add] = offersOf(useView(), hand.id, "token");
  const last = liveOf(table).mine.value.at(-1);
  if (!hand.acts) return null;
  return (
    <div class="board-tools">
      {TOOLS.map(([tool, icon]) => (
        <button
          key={tool}
          type="button"
          aria-pressed={tool === hand.tool.value}
          onClick={() => {
            hand.tool.value = tool;
            hand.selected.value = "";
          }}
        >
          <Icon name={icon} />
          {titled(tool)}
        </button>
      ))}
      <Take offer={add} class="" label="Add a token">
        <Icon name="plus" />
        Token
      </Take>
      <button
        type="button"
        disabled={!last}
        onClick={() => last && table.reporting(undo(table, last))}
      >
        <Icon name="undo" />
        Undo
      </button>
    </div>
  );
}

export function Lens({ hand }: { hand: Hand }) {
  const fit = () => {
    hand.camera.value = wholeOf(hand.board);
  };
  return (
    <div class="board-lens">
      <IconButton icon="plus" label="Zoom in" onClick={() => hand.zoom(ZOOM_STEP)} />
      <IconButton icon="minus" label="Zoom out" onClick={() => hand.zoom(1 / ZOOM_STEP)} />
      <IconButton icon="fit" label="Show it all" onClick={fit} />
    </div>
  );
}

function Selected({ hand, id, token }: { hand: Hand; id: string; token: Token }) {
  const view = useView();
  const [styling, setStyling] = useState(false);
  const send = (type: string, fields = {}) => hand.send({ type, token: id, ...fields });
  const resize = (by: number) => send("change_token", { size: token.size + by });
  const name = nameOf(view, token);
  return (
    <section class="board-tray" aria-label="Selected token">
      {styling && (
        <div class="row">
          <Inks value={token.color} onPick={(color) => send("change_token", { color })} />
          <IconButton
            icon="minus"
            label="Smaller"
            disabled={token.size === 1}
            onClick={() => resize(-1)}
          />
          <IconButton
            icon="plus"
            label="Larger"
            disabled={token.size === LARGEST_TOKEN}
            onClick={() => resize(1)}
          />
        </div>
      )}
      {styling && !token.member ? (
        <input
          key={name}
          type="text"
          aria-label="Token's name"
          maxLength={80}
          defaultValue={name}
          onChange={({ currentTarget }) => send("change_token", { name: currentTarget.value })}
        />
      ) : (
        <b>{name}</b>
      )}
      <button
        type="button"
        class="button small"
        aria-expanded={styling}
        onClick={() => setStyling(!styling)}
      >
        Change
      </button>
      {view.you.role === "gm" && (
        <button
          type="button"
          class="button small"
          onClick={() => send(token.secret ? "reveal_token" : "hide_token")}
        >
          {token.secret ? "Reveal" : "Hide"}
        </button>
      )}
      <button type="button" class="button small" onClick={() => send("remove_token")}>
        Remove
      </button>
    </section>
  );
}

/** What the tool or the token in hand needs. It lies over the stage, which keeps its size. */
export function Tray({ hand, board }: { hand: Hand; board: Board }) {
  const [tool, id] = [hand.tool.value, hand.selected.value];
  const token = board.tokens[id];
  if (!hand.acts || hand.lifted.value[id]) return null;
  if (token && hand.holds(id)) return <Selected key={id} hand={hand} id={id} token={token} />;
  if (tool === "draw") {
    const pick = (color: Color) => {
      hand.color.value = color;
    };
    return (
      <div class="board-tray">
        <Inks value={hand.color.value} onPick={pick} />
      </div>
    );
  }
  if (tool !== "erase" || !hand.erasable.length) return null;
  return (
    <div class="board-tray">
      <button type="button" class="button small" onClick={() => hand.erase(hand.erasable)}>
        Erase it all
      </button>
    </div>
  );
}
