import { useState } from "preact/hooks";
import type { View } from "../../protocol";
import { useFollow } from "../../session/hooks";
import { useView } from "../../session/table";
import { ChoiceDialog } from "./ChoiceDialog";

const AN_NPC = "an npc";

type Voices = [id: string, named: { name: string }][];

/** Those whom the table has met. */
function metNpcs({ npc_list }: View): Voices {
  return Object.entries(npc_list ?? {})
    .filter(([, npc]) => !npc.secret)
    .sort(([, a], [, b]) => a.name.localeCompare(b.name));
}

/** The voices in the menu, and `chosen` if it is still one. The NPCs load only once one is used. */
export function useVoices(chosen: string): { voices: Voices; as: string } {
  const view = useView();
  const { seat, role } = view.you;
  const [used] = useState(() => new Set<string>());
  if (role === "gm" && chosen && !view.cast[chosen]) used.add(chosen);
  const wanted = role === "gm" && used.size > 0;
  const loading = !useFollow(wanted ? "npcs" : null) && wanted;
  const voices: Voices = [
    ...Object.entries(view.cast).filter(
      ([, member]) => !member.gone && (role === "gm" || member.seat === seat),
    ),
    ...(wanted ? metNpcs(view).filter(([id]) => used.has(id)) : []),
  ];
  if (loading && used.has(chosen)) voices.push([chosen, { name: "an NPC" }]);
  return { voices, as: voices.some(([id]) => id === chosen) ? chosen : "" };
}

function NpcDialog(props: { as: string; onChange(as: string): void; onClose(): void }) {
  const loaded = useFollow("npcs");
  return (
    <ChoiceDialog
      title="Speak as an NPC"
      label="Which NPC"
      empty={loaded ? "The table hasn't met anyone yet. Add an NPC in the Journal." : "Loading…"}
      among={metNpcs(useView())}
      value={[props.as]}
      onChoose={([id = ""]) => props.onChange(id)}
      onClose={props.onClose}
    />
  );
}

export function WhoSpeaks(props: { voices: Voices; as: string; onChange(as: string): void }) {
  const { voices, as, onChange } = props;
  const isGm = useView().you.role === "gm";
  const [choosing, setChoosing] = useState(false);
  if (!voices.length && !isGm) return null;
  return (
    <>
      <select
        aria-label="Who speaks"
        value={as}
        onChange={({ currentTarget: { value } }) =>
          value === AN_NPC ? setChoosing(true) : onChange(value)
        }
      >
        <option value="">As myself</option>
        {voices.map(([id, { name }]) => (
          <option key={id} value={id}>
            As {name}
          </option>
        ))}
        {isGm && <option value={AN_NPC}>As an NPC…</option>}
      </select>
      {choosing && <NpcDialog as={as} onChange={onChange} onClose={() => setChoosing(false)} />}
    </>
  );
}
