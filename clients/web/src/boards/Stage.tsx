import { useEffect, useId, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Problem } from "../kit/Card";
import { messageOf } from "../net/api";
import { transfer } from "../net/files";
import type { Board } from "../protocol";
import { useTable } from "../table/table";
import { type Point, wholeOf } from "./camera";
import { type Hand, squareOf } from "./hand";
import { Pings, Tokens } from "./Pieces";
import { Pen } from "./pen";
import { pathOf } from "./strokes";

const ARROWS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
const PAN_PX = 60;
const NIB_PX = 7;
export const ZOOM_STEP = 1.4;

function useImage(image: string | null): { url?: string; problem?: string } {
  const table = useTable();
  const [loaded, setLoaded] = useState<{ url?: string; problem?: string }>({});
  const [tries, setTries] = useState(0);
  const live = table.connection.status.value === "live";
  useEffect(() => {
    if (live && loaded.problem) setTries(tries + 1);
  }, [live]);
  useEffect(() => {
    if (!image) return;
    const at = table.past.moment.peek()?.seq;
    const url = transfer(table.held, `images/${image}${at ? `?at=${at}` : ""}`)
      .then((response) => response.blob())
      .then((blob) => URL.createObjectURL(blob));
    url.then(
      (made) => setLoaded({ url: made }),
      (error) => setLoaded({ problem: messageOf(error) }),
    );
    return () => void url.then(URL.revokeObjectURL, () => {});
  }, [image, tries]);
  return loaded;
}

function gridOf(board: Board): string {
  const square = squareOf(board);
  const every = (length: number) =>
    Array.from({ length: Math.min(2000, Math.floor(length / square) + 1) }, (_, n) => n * square);
  const down = every(board.width).map((x) => `M${x} 0V${board.height}`);
  return [...down, ...every(board.height).map((y) => `M0 ${y}H${board.width}`)].join("");
}

function Drawing({ hand, board }: { hand: Hand; board: Board }) {
  const rubbed = hand.rubbed.value;
  const dry = useMemo(
    () =>
      Object.entries(board.strokes)
        .filter(([id]) => !rubbed.includes(id))
        .map(([id, { color, points }]) => (
          <path key={id} class={`ink-${color}`} d={pathOf(points)} />
        )),
    [board.strokes, rubbed],
  );
  return (
    <g class="strokes" stroke-width={board.width / 300}>
      {dry}
      {hand.wet.value.map((points, index) => (
        <path key={index} class={`ink-${hand.color.value} wet`} d={pathOf(points)} />
      ))}
    </g>
  );
}

export function Stage({ hand, board }: { hand: Hand; board: Board }) {
  const frame = useRef<HTMLDivElement>(null);
  const help = useId();
  const pen = useMemo(() => new Pen(hand), [hand]);
  const { url, problem } = useImage(board.image);
  useLayoutEffect(() => {
    const element = frame.current as HTMLElement;
    const measure = () => {
      hand.stage.value = { width: element.clientWidth, height: element.clientHeight };
    };
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => {
      observer.disconnect();
      hand.reset();
    };
  }, [hand]);

  function placeOf({ clientX, clientY }: MouseEvent): Point {
    const { left, top, width, height } = (frame.current as HTMLElement).getBoundingClientRect();
    return { x: clientX - left - width / 2, y: clientY - top - height / 2 };
  }
  const tokenOf = ({ target }: Event) =>
    (target as Element).closest("[data-token]")?.getAttribute("data-token") ?? "";

  function press(event: KeyboardEvent) {
    const [arrow, token, key] = [ARROWS[event.key], tokenOf(event), event.key.toLowerCase()];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const writes = hand.acts && hand.tool.value !== "move" && !token;
    if (arrow && writes) pen.step(arrow);
    else if (writes && (key === "enter" || key === " ")) pen.toggle();
    else if (key === "escape" && pen.isDown.value) pen.lift(true);
    else if (arrow && hand.holds(token)) hand.nudge(token, arrow);
    else if (arrow) hand.pan({ x: arrow.x * PAN_PX, y: arrow.y * PAN_PX });
    else if (key === "+" || key === "=") hand.zoom(ZOOM_STEP);
    else if (key === "-") hand.zoom(1 / ZOOM_STEP);
    else if (key === "0") hand.camera.value = wholeOf(board);
    else if (key === "p") hand.ping(board.tokens[token] ?? hand.camera.value);
    else if (key === "enter" || key === " ") hand.selected.value = hand.holds(token) ? token : "";
    else if (key === "escape") hand.selected.value = "";
    else return;
    event.preventDefault();
  }

  const [camera, { width, height }, scale] = [hand.camera.value, hand.stage.value, hand.scale];
  const shift = `${width / 2 - camera.x * scale} ${height / 2 - camera.y * scale}`;
  const grid = useMemo(() => board.columns > 0 && gridOf(board), [board.columns]);
  const nib = pen.place.value;
  return (
    <div
      ref={frame}
      class={`stage tool-${hand.acts ? hand.tool.value : "move"}`}
      role="application"
      aria-label={board.name}
      aria-describedby={help}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard pans and zooms it
      tabIndex={0}
      onKeyDown={press}
      onBlur={() => pen.putAway()}
      onPointerDown={(event) => {
        if (event.button > 1) return;
        pen.putAway();
        if (event.isPrimary) hand.reset();
        frame.current?.setPointerCapture(event.pointerId);
        hand.down(event.pointerId, placeOf(event), tokenOf(event), event.button === 1);
      }}
      onPointerMove={(event) => hand.move(event.pointerId, placeOf(event))}
      onPointerUp={(event) => hand.up(event.pointerId, false)}
      onPointerCancel={(event) => hand.up(event.pointerId, true)}
      onDblClick={(event) => hand.tool.value === "move" && hand.ping(hand.under(placeOf(event)))}
      onWheel={(event) => {
        event.preventDefault();
        const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
        // A pinch on a trackpad comes as small turns of the wheel, with Control held.
        const turn = Math.max(-120, Math.min(120, pixels * (event.ctrlKey ? 5 : 1)));
        hand.zoom(Math.exp(-turn / 500), placeOf(event));
      }}
    >
      {/* biome-ignore lint/a11y/noSvgWithoutTitle: the stage has the name, and a title would be a tooltip */}
      <svg>
        <g class="scene" transform={`translate(${shift}) scale(${scale})`}>
          <rect class="ground" width={board.width} height={board.height} />
          {url && (
            <image
              href={url}
              width={board.width}
              height={board.height}
              preserveAspectRatio="none"
            />
          )}
          {grid && <path class="grid" d={grid} />}
          <Drawing hand={hand} board={board} />
          <Tokens hand={hand} board={board} scale={scale} />
          <Pings board={hand.id} scale={scale} />
          {nib && (
            <circle
              class={`nib ink-${hand.color.value}${pen.isDown.value ? " down" : ""}`}
              cx={nib.x}
              cy={nib.y}
              r={NIB_PX / scale}
            />
          )}
        </g>
      </svg>
      <Problem text={problem} />
      <p id={help} class="unseen">
        Arrow keys pan, plus and minus zoom, and P pings. Tab to a token to move it with the arrow
        keys, and press Enter for its buttons. With Draw, Erase or Ping, arrow keys move a pen, and
        Enter uses it. To end a line, press Enter again.
      </p>
    </div>
  );
}
