import { useRef } from "preact/hooks";
import { Dialog } from "../kit/Dialog";
import { Cited } from "./PassageView";
import { useTable } from "./table";

const PHRASE_LENGTH = 500;

export function QuestionDialog() {
  const question = useTable().question.value;
  const input = useRef<HTMLInputElement>(null);
  if (!question) return null;
  const { title, text, cites, line, yes, answer } = question;
  return (
    <Dialog
      title={title}
      onClose={() => answer(null)}
      onSubmit={() => answer(input.current?.value ?? "")}
      footer={
        <div class="offers">
          <button type="button" class="button" onClick={() => answer(null)}>
            Cancel
          </button>
          <button type="submit" class="button primary">
            {yes}
          </button>
        </div>
      }
    >
      <p>{text}</p>
      {cites && <Cited seqs={cites} />}
      {line && (
        <label class="field">
          <span class="field-label">{line}</span>
          <input ref={input} type="text" maxLength={PHRASE_LENGTH} />
        </label>
      )}
    </Dialog>
  );
}
