import type { ComponentChildren } from "preact";

/** Marks its children as showing the value at `path`, a JSON pointer into the view. */
export function Value({ children }: { path: string; children: ComponentChildren }) {
  return <>{children}</>;
}
