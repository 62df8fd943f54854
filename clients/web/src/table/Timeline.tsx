import { useFetched } from "../kit/hooks";
import { IconButton } from "../kit/Icon";
import { dayOf, timeOf } from "../kit/words";
import type { Sessions } from "../protocol";
import { useTable } from "./table";

export function Timeline() {
  const table = useTable();
  const { past, story } = table;
  const last = table.connection.seq.value;
  const seq = past.wanted.value ?? last;
  const sessions = useFetched(() => table.request<Sessions>("sessions"), []).value?.sessions ?? [];
  const passage = story.passages.value.findLast((told) => told.seq <= seq && told.lines.length > 0);
  return (
    <section class="timeline" aria-label="Looking back" aria-busy={past.moment.value?.seq !== seq}>
      <p>
        <b>{passage && `${dayOf(passage.at)}, ${timeOf(passage.at)}`}</b> {passage?.lines[0]?.text}
      </p>
      <button type="button" class="button primary small" onClick={() => past.leave()}>
        Back to live
      </button>
      <div class="scrubber">
        <IconButton
          icon="left"
          label="A step back"
          disabled={seq <= 1}
          onClick={() => past.visit(seq - 1)}
        />
        <div>
          {sessions.map(({ number, first }) => (
            <i
              key={number}
              style={{ left: `${(100 * (first - 1)) / (last - 1)}%` }}
              title={`Session ${number}`}
            />
          ))}
          <input
            type="range"
            aria-label="Timeline"
            aria-valuetext={`Entry ${seq} of ${last}`}
            min={1}
            max={last}
            value={seq}
            onInput={(event) => past.visit(event.currentTarget.valueAsNumber)}
          />
        </div>
        <IconButton
          icon="right"
          label="A step on"
          disabled={seq >= last}
          onClick={() => past.visit(seq + 1)}
        />
      </div>
    </section>
  );
}
