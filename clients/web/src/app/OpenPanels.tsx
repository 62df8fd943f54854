import { useEffect } from "preact/hooks";
import { listenForValues } from "../features/audit/values";
import { listenForSearch } from "../features/search/shortcut";
import { lazyDialog } from "../kit/lazyDialog";
import { useTable } from "../session/table";

const Panels = lazyDialog<{ onClose(): void }>(async () => (await import("./Panels")).Panels);

/** Opens tapped values, and fetches the panels' code when the first is wanted. */
export function OpenPanels() {
  const table = useTable();
  useEffect(() => {
    const leaving = new AbortController();
    listenForValues((path) => table.panels.open({ kind: "history", path }), leaving.signal);
    listenForSearch(() => table.panels.open({ kind: "search" }), leaving.signal);
    return () => leaving.abort();
  }, [table]);
  const { stack } = table.panels;
  return stack.value.length ? <Panels onClose={() => (stack.value = [])} /> : null;
}
