/** Code that is fetched when it is first needed, on a link that may be down just then. */
import type { ComponentType } from "preact";
import { Transfer } from "../net/progress";
import { Problem } from "./Card";
import { useRetried } from "./hooks";

// Only a reload helps after an upgrade, or in a browser that remembers a failed import.
const NOT_LOADED = "This didn't load. Still trying… If your connection is fine, reload the page.";

/** Vite asks for each stylesheet once, so a second try would bring the code without its styles. */
const failedStyles = new Set<HTMLLinkElement>();
globalThis.addEventListener?.(
  "error",
  ({ target }) =>
    target instanceof HTMLLinkElement && target.rel === "stylesheet" && failedStyles.add(target),
  { capture: true },
);

function fetchAgain(link: HTMLLinkElement) {
  failedStyles.delete(link);
  return new Promise((onload, onerror) =>
    link.replaceWith(Object.assign(link.cloneNode(), { onload, onerror })),
  );
}

async function withStyles<T>(load: () => Promise<T>): Promise<T> {
  const transfer = new Transfer(0);
  try {
    await Promise.all([...failedStyles].map(fetchAgain));
    return await load();
  } finally {
    transfer.end();
  }
}

/** Runs `load`, and runs it again after each failure for as long as the component is mounted. */
export function useCode<T>(load: () => Promise<T>): { value?: T; failed: boolean } {
  const { value, retrying = false } = useRetried(
    () => withStyles(load),
    () => true,
  );
  return { value, failed: retrying };
}

export function NotLoaded({ failed }: { failed: boolean }) {
  return <Problem text={failed ? NOT_LOADED : ""} />;
}

/** A component whose code is loaded when it is first drawn. `Meanwhile` stands in until then. */
export function lazily<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  Meanwhile: ComponentType<NoInfer<Props> & { failed: boolean }> = NotLoaded,
) {
  let Loaded: ComponentType<Props> | undefined;
  return (props: Props) => {
    const { failed } = useCode(async () => {
      Loaded ??= await load();
    });
    return Loaded ? <Loaded {...props} /> : <Meanwhile {...props} failed={failed} />;
  };
}
