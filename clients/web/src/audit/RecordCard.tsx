import { Card } from "../kit/Card";
import { Icon } from "../kit/Icon";
import { useTable } from "../table/table";
import { valuesOnPage } from "./values";

const WAYS = [
  ["search", "search", "Search", "by words, character, kind or session"],
  ["luck", "chart", "Luck", "everyone's dice against chance"],
  ["checks", "proved", "Checks", "what this device has proved, and its receipt"],
  ["export", "download", "Export", "the whole campaign in one file"],
] as const;

export function RecordCard() {
  const { desk } = useTable();
  return (
    <Card title="The record">
      <ul class="choices">
        {WAYS.map(([kind, icon, label, note]) => (
          <li key={kind}>
            <button type="button" onClick={() => desk.open({ kind })}>
              <Icon name={icon} />
              <span>
                <b>{label}</b> <small class="hint">{note}</small>
              </span>
              <Icon name="right" />
            </button>
          </li>
        ))}
      </ul>
    </Card>
  );
}

/** The styles show it only under a page that has values. */
export function ValuesButton() {
  const { desk } = useTable();
  return (
    <button type="button" onClick={() => desk.open({ kind: "values", paths: valuesOnPage() })}>
      <Icon name="history" /> History of a value
    </button>
  );
}
