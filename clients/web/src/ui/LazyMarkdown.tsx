/** Markdown for the first screen, which shouldn't wait for a parser that it seldom needs. */
import { lazily } from "./lazily";
import "./markdown.css";

/** Text that was plainly written as Markdown. */
export const MARKED_UP = /\*\*|__|\]\(|(^|\s)[*_]\S[^\n]*[*_]|^\s*([-*|#>]|\d+\.) /m;

/** False only for a single line that Markdown would leave as it is. */
export const mayBeMarkedUp = (text: string) =>
  /[\n\r*_~`[<&\\@]|:\/\/|www\.|^[\s\d#>+-]|^$/i.test(text);

export function AsTyped({ text }: { text: string }) {
  return (
    <div class="prose markdown">
      <p dir="auto">{text}</p>
    </div>
  );
}

const Markdown = lazily(async () => (await import("./Markdown")).Markdown, AsTyped);

export function LazyMarkdown({ text }: { text: string }) {
  return mayBeMarkedUp(text) ? <Markdown text={text} /> : <AsTyped text={text} />;
}
