import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { iconAddress, pictureAddress } from "../net/pictures";
import type { Color, Portrait } from "../protocol";
import { useResource } from "../session/hooks";
import { useTable, useView } from "../session/table";
import { Icon } from "../ui/Icon";
import { Seal } from "../ui/Seal";
import { lazyDialog } from "./lazyDialog";
import type { PickerProps } from "./portraits/Picker";
import "./face.css";

const Picker = lazyDialog(async () => (await import("./portraits/Picker")).Picker);

/** The address of a portrait in the view on show, for an `<img>` or an SVG `<image>`. */
export function usePortrait(portrait: Portrait | null | undefined, size = 256) {
  const table = useTable();
  const { image, icon } = portrait ?? {};
  const { value } = useResource(async () => {
    if (!image) return undefined;
    const path = table.path(`images/${image}${table.replay.momentQuery || "?"}&size=${size}`);
    return { image, address: await pictureAddress(`${image}:${size}`, path, table.held.token) };
  }, [image]);
  const address = value?.image === image ? value?.address : undefined;
  return { picture: icon ? iconAddress(icon) : address, isIcon: Boolean(icon) };
}

interface FaceProps {
  /** A member of the cast or an NPC. Any other id gives an initial. */
  id: string;
  /** For the initial, where the view doesn't name them. */
  name?: string;
}

/** What a token looks like, where it has no face. */
interface TokenLooks {
  color?: Color | null;
  icon?: string;
}

/** Someone's portrait, icon or initial, as a disc. Its size is the CSS variable `--face`. */
export function Face({ id, name, color, icon }: FaceProps & TokenLooks) {
  const { faces, cast, npc_list } = useView();
  const called = name ?? cast[id]?.name ?? npc_list?.[id]?.name ?? "";
  const portrait = usePortrait(faces[id] ?? (icon ? { icon } : null));
  return (
    <Seal id={id} name={called} class={`face ${color ? `inked ink-${color}` : ""}`} {...portrait} />
  );
}

interface ChooserProps extends Omit<PickerProps, "onClose" | "dropped"> {
  class: string;
  label?: string;
  children: ComponentChildren;
}

/** A button that opens the picker, and that a picture can be dropped on. */
export function PortraitButton({ class: look, label, children, ...picker }: ChooserProps) {
  const [open, setOpen] = useState<{ dropped?: File }>();
  function drop(event: DragEvent) {
    event.preventDefault();
    setOpen({ dropped: event.dataTransfer?.files[0] });
  }
  return (
    <>
      <button
        type="button"
        class={look}
        aria-label={label}
        title={label}
        onClick={() => setOpen({})}
        onDragOver={(event) => event.preventDefault()}
        onDrop={drop}
      >
        {children}
      </button>
      {open && <Picker {...picker} {...open} onClose={() => setOpen(undefined)} />}
    </>
  );
}

/** A `Face` that whoever plays them can tap to change. */
export function OwnFace({ id, name }: Required<FaceProps>) {
  const { you, cast, faces } = useView();
  const live = useTable().replay.wanted.value === null;
  const face = <Face id={id} name={name} />;
  if (!live || (you.role !== "gm" && cast[id]?.seat !== you.seat)) return face;
  return (
    <PortraitButton
      class={`own-face ${faces[id] ? "" : "unset"}`}
      label={`${faces[id] ? "Change" : "Choose"} the portrait`}
      title={`A face for ${name}`}
      shape="face"
      command={{ type: "set_face", who: id }}
      current={faces[id]}
    >
      {face}
      <Icon name="pencil" />
    </PortraitButton>
  );
}
