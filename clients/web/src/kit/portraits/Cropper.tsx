import { Gesture } from "@use-gesture/vanilla";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { preventFling } from "../../ui/preventFling";
import { type Crop, dragged, MOST_ZOOM, paint, SHAPES, type Shape, zoomed } from "./crop";

interface CropperProps {
  image: HTMLImageElement;
  shape: Shape;
  crop: Crop;
  onCrop(change: (crop: Crop) => Crop): void;
}

/** The picture moves under a fixed frame: by drag, pinch, wheel, arrow keys or the slider. */
export function Cropper({ image, shape, crop, onCrop }: CropperProps) {
  const ref = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => paint(ref.current as HTMLCanvasElement, image, crop), [image, crop]);
  useEffect(() => {
    const canvas = ref.current as HTMLCanvasElement;
    const zoomBy = (factor: number) => onCrop((was) => zoomed(was, was.zoom * factor));
    canvas.focus();
    const gesture = new Gesture(
      canvas,
      {
        onDrag({ delta: [x, y], pinching }) {
          const [across, down] = [x / canvas.clientWidth, y / canvas.clientHeight];
          if (!pinching) onCrop((was) => dragged(image, canvas, was, across, down));
        },
        onPinch({ offset: [scale], memo = scale }) {
          zoomBy(scale / memo);
          return scale;
        },
        onWheel({ event, delta: [, y], pinching }) {
          event.preventDefault();
          if (!pinching) zoomBy(2 ** (-y / 500));
        },
      },
      { eventOptions: { passive: false } },
    );
    return () => gesture.destroy();
  }, [image]);
  return (
    <div class="cropper">
      <canvas
        ref={ref}
        onTouchMove={preventFling}
        class={shape === "face" ? "round" : ""}
        {...SHAPES[shape]}
        tabIndex={0}
        aria-label="The picture. Arrow keys move it."
      />
      <small class="hint">Drag the picture to place it.</small>
      <label>
        Zoom
        <input
          type="range"
          min={1}
          max={MOST_ZOOM}
          step={0.1}
          value={crop.zoom}
          onInput={({ currentTarget }) => {
            const zoom = currentTarget.valueAsNumber;
            onCrop((was) => zoomed(was, zoom));
          }}
        />
      </label>
    </div>
  );
}
