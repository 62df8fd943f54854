/** Turns fingers, the mouse and the wheel into moves of the camera and uses of the tool in hand. */
import { createGesture, dragAction, pinchAction, wheelAction } from "@use-gesture/vanilla";
import { preventFling } from "../../ui/preventFling";
import type { BoardInput } from "./boardInput";
import { between, minus, type Point } from "./geometry";

const Gesture = createGesture([dragAction, pinchAction, wheelAction]);
const [MAIN_BUTTON, MIDDLE_BUTTON] = [1, 4];
const TAP_PX = 6;
const EDGE_PX = 24;
const EDGE_SPEED = 0.3; // screen pixels a millisecond
const LEAST_FLICK = 0.3; // screen pixels a millisecond

/** The id of the token that an event is on, or "". */
export function tokenOf({ target }: Event): string {
  return (target as Element).closest?.("[data-token]")?.getAttribute("data-token") ?? "";
}

/** The camera looks at the middle of `frame`. Gives the function that stops listening. */
export function listenTo(stage: HTMLElement, frame: HTMLElement, input: BoardInput): () => void {
  const { camera } = input;
  function onStage([x, y]: [number, number]): Point {
    const { left, top, width, height } = frame.getBoundingClientRect();
    return { x: x - left - width / 2, y: y - top - height / 2 };
  }
  let [dragged, pinched] = [false, false];
  const leaving = new AbortController();
  // A door or a marker slides along under a finger that pans, and would then be clicked.
  const ignoreDrags = (event: MouseEvent) => dragged && event.detail && event.stopPropagation();
  stage.addEventListener("click", ignoreDrags, { capture: true, signal: leaving.signal });
  // A finger that only trembles must still make a click.
  const onTouchMove = (event: TouchEvent) => (dragged || pinched) && preventFling(event);
  stage.addEventListener("touchmove", onTouchMove, { passive: false, signal: leaving.signal });
  const hover = ({ clientX, clientY }: PointerEvent) => {
    if (input.corners.peek().length) input.hover.value = camera.under(onStage([clientX, clientY]));
  };
  stage.addEventListener("pointermove", hover, leaving);

  let scrolling = 0;
  function scrollAtEdge(xy: [number, number], since = performance.now()): void {
    const at = onStage(xy);
    const beyond = (place: number, side: number) =>
      Math.abs(place) > side / 2 - EDGE_PX ? Math.sign(place) : 0;
    const [x, y] = [beyond(at.x, frame.clientWidth), beyond(at.y, frame.clientHeight)];
    cancelAnimationFrame(scrolling);
    if (!x && !y) return;
    scrolling = requestAnimationFrame(() => {
      if (!input.scrolls) return;
      const far = EDGE_SPEED * (performance.now() - since);
      camera.pan({ x: x * far, y: y * far });
      input.move(camera.under(at));
      scrollAtEdge(xy);
    });
  }

  const gesture = Gesture(
    stage,
    {
      onDrag({ first, last, xy, delta, movement, velocity, direction, buttons, pinching, event }) {
        const place = camera.under(onStage(xy));
        if (first) {
          pinched = dragged = false;
          camera.stop();
          input.pen.putAway();
          const onButton = (event.target as Element).closest("button");
          if (buttons !== MIDDLE_BUTTON && !onButton)
            input.down({ place, token: tokenOf(event), shifted: event.shiftKey });
        } else if (last) {
          const [x, y] = [-direction[0] * velocity[0], -direction[1] * velocity[1]];
          const flicked = dragged && !pinched && Math.hypot(x, y) > LEAST_FLICK;
          if (flicked && !input.isBusy) camera.coast({ x, y });
          if (event.type === "pointercancel") input.cancel();
          else input.up();
        } else if (!pinching && (dragged || Math.hypot(...movement) > TAP_PX)) {
          const [x, y] = dragged || pinched ? delta : movement;
          dragged = true;
          if (!input.isBusy) camera.pan({ x: -x, y: -y });
          input.move(place);
          if (input.scrolls) scrollAtEdge(xy);
        }
      },
      onPinch({ origin, movement: [spread], memo, last }) {
        const now = { middle: onStage(origin), spread };
        const was: typeof now = memo ?? now;
        pinched = true;
        input.cancel();
        if (last) return;
        camera.pan(minus(was.middle, now.middle));
        camera.zoom(spread / was.spread, now.middle);
        return now;
      },
      onWheel({ event, delta: [, pixels], last }) {
        if (last) return;
        event.preventDefault();
        // A pinch on a trackpad comes as small turns of the wheel, with Control held.
        const turn = between(pixels * (event.ctrlKey ? 5 : 1), -120, 120);
        camera.zoom(Math.exp(-turn / 500), onStage([event.clientX, event.clientY]));
      },
    },
    {
      eventOptions: { passive: false },
      drag: { pointer: { buttons: [MAIN_BUTTON, MIDDLE_BUTTON], capture: false, keys: false } },
      pinch: { pinchOnWheel: false },
    },
  );
  return () => {
    gesture.destroy();
    leaving.abort();
    input.cancel();
  };
}
