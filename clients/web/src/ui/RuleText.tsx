import { LazyMarkdown, MARKED_UP } from "./LazyMarkdown";
import { Explained } from "./Term";
import "./rule-text.css";

const LONG = 350; // it scrolls, so that a form's questions stay in sight

/** A rule's words: as Markdown if they have any, and otherwise with the glossary's terms. */
export function RuleText({ text, class: look }: { text: string; class: string }) {
  if (MARKED_UP.test(text)) {
    return (
      <div
        class="rule-text"
        tabIndex={text.length > LONG ? 0 : undefined}
        data-long={text.length > LONG}
      >
        <LazyMarkdown text={text} />
      </div>
    );
  }
  return (
    <p class={look}>
      <Explained text={text} />
    </p>
  );
}
