import type { ComponentType } from "preact";
import { lazily, NotLoaded } from "../ui/lazily";
import { Dialog } from "./Dialog";

/** A dialog whose code is loaded when it is opened. One that fails to load can still be closed. */
export function lazyDialog<Props extends { onClose(): void }>(
  load: () => Promise<ComponentType<Props>>,
) {
  return lazily(load, ({ failed, onClose }) =>
    failed ? (
      <Dialog title="Not loaded yet" onClose={onClose}>
        <NotLoaded failed />
      </Dialog>
    ) : null,
  );
}
