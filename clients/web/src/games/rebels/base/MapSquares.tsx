import { useRef, useState } from "preact/hooks";
import { preventFling } from "../../../ui/preventFling";
import { placeOf, SQUARES, squareAt, stroke } from "./squares";

const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

interface Props {
  label: string;
  describe(square: string): string;
  /** The squares chosen so far. With none, squares are only looked at, and the page can scroll. */
  chosen: string[] | undefined;
  onMark(squares: string[], on: boolean): void;
}

/** A button for each square: drag across them, or move with the arrow keys and press Space. */
export function MapSquares({ label, describe, chosen, onMark }: Props) {
  const [cursor, setCursor] = useState(SQUARES[0]);
  const drag = useRef<{ last: string; on: boolean } | null>(null);
  const grid = useRef<HTMLFieldSetElement>(null);

  function press(square: string) {
    drag.current = { last: square, on: !chosen?.includes(square) };
    onMark([square], drag.current.on);
  }

  function slide(event: PointerEvent) {
    const under = document.elementFromPoint(event.clientX, event.clientY);
    const square = under?.getAttribute("data-square");
    if (!drag.current || !event.buttons || !square || square === drag.current.last) return;
    onMark(stroke(drag.current.last, square), drag.current.on);
    drag.current.last = square;
  }

  function step(event: KeyboardEvent, square: string) {
    const [x, y] = placeOf(square);
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    const next = squareAt(x + arrow[0], y + arrow[1]);
    const button = grid.current?.querySelector<HTMLElement>(`[data-square="${next}"]`);
    button?.focus();
    if (button && chosen && event.shiftKey) onMark([square, next], true);
  }

  return (
    <fieldset
      ref={grid}
      class={`map-squares ${chosen ? "editing" : ""}`}
      aria-label={label}
      onPointerMove={slide}
      onTouchMove={chosen ? preventFling : undefined}
    >
      {SQUARES.map((square) => (
        <button
          key={square}
          type="button"
          data-square={square}
          data-repeats={chosen ? true : undefined}
          tabIndex={square === cursor ? 0 : -1}
          title={describe(square)}
          aria-pressed={chosen?.includes(square)}
          onFocus={() => setCursor(square)}
          onKeyDown={(event) => step(event, square)}
          onPointerDown={() => chosen && press(square)}
          onClick={(event) => {
            // A pointer has marked it already; a key or a screen reader has not.
            const marked = drag.current && event.detail > 0;
            drag.current = null;
            if (!chosen || !marked) onMark([square], !chosen?.includes(square));
          }}
        />
      ))}
    </fieldset>
  );
}
