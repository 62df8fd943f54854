import { useEffect, useState } from "preact/hooks";
import type { Page } from "../games";
import { Icon } from "../kit/Icon";
import { useTable } from "./table";

/** On a wide screen the story is always in sight, and the styles hide its tab. */
export function Tabs({ pages, current }: { pages: Page[]; current: string }) {
  const table = useTable();
  const latest = table.latest.value;
  const [read, setRead] = useState(latest);
  useEffect(() => {
    if (current === "story") setRead(latest);
  }, [current, latest]);
  const unread = current !== "story" && latest !== read;
  const story = { id: "story", title: "Story", icon: "story" } as const;
  return (
    <nav class="tabs" aria-label="Pages">
      {[...pages.slice(0, -1), story, ...pages.slice(-1)].map(({ id, title, icon }) => (
        <button
          key={id}
          type="button"
          class={`tab-${id} ${id === "story" && unread ? "unread" : ""}`}
          aria-current={id === current ? "page" : undefined}
          onClick={() => {
            table.page.value = id;
          }}
        >
          <Icon name={icon} />
          {title}
        </button>
      ))}
    </nav>
  );
}
