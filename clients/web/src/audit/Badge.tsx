import type { Tone } from "../kit/Card";
import { Icon, type IconName } from "../kit/Icon";
import type { Passage } from "../protocol";
import { useTable } from "../table/table";
import { verdictOn } from "./verdict";

export const TONE_ICONS: Record<Tone, IconName> = {
  good: "proved",
  plain: "shield",
  warn: "warning",
  bad: "warning",
  secret: "lock",
};

/** Says how much of a roll is proved, and opens its page. */
export function Badge({ passage }: { passage: Passage }) {
  const { vigil, desk } = useTable();
  const { seq, proof } = passage;
  if (!proof) return null;
  const { words, tone } = verdictOn(passage, proof, vigil.memory.value);
  return (
    <button
      type="button"
      class={`badge tone-${tone}`}
      title={`Open the roll at #${seq}`}
      onClick={() => desk.open({ kind: "roll", seq })}
    >
      <Icon name={TONE_ICONS[tone]} />
      {words}
    </button>
  );
}
