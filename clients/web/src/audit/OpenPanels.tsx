import { useEffect } from "preact/hooks";
import { useFetched } from "../kit/hooks";
import { followLink } from "../replay/links";
import { useTable } from "../table/table";
import { listenForValues } from "./values";

/** Opens links and tapped values, and fetches the panels' code when the first is wanted. */
export function OpenPanels() {
  const table = useTable();
  useEffect(() => {
    const leaving = new AbortController();
    followLink(table);
    addEventListener("hashchange", () => followLink(table), leaving);
    listenForValues((path) => table.desk.open({ kind: "history", path }), leaving.signal);
    return () => leaving.abort();
  }, [table]);
  const panels = table.desk.panels.value;
  const { value: loaded, problem } = useFetched(
    async () => (panels.length ? import("./Panels") : undefined),
    [panels.length > 0],
  );
  useEffect(() => {
    if (!problem) return;
    table.desk.panels.value = [];
    table.notice.value = { text: "That didn't load. Check your connection, then reload the page." };
  }, [table, problem]);
  return loaded ? <loaded.Panels /> : null;
}
