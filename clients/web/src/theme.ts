import { effect, signal } from "@preact/signals";
import { keep, recall } from "./device";

export type Theme = "auto" | "light" | "dark";

export const theme = signal(recall<Theme>("theme") ?? "auto");

export function followTheme(): void {
  const query = matchMedia("(prefers-color-scheme: dark)");
  const night = signal(query.matches);
  query.addEventListener("change", () => {
    night.value = query.matches;
  });
  effect(() => {
    const automatic = night.value ? "dark" : "light";
    document.documentElement.dataset.theme = theme.value === "auto" ? automatic : theme.value;
    keep("theme", theme.value);
  });
}
