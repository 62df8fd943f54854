import "./panels.css";
import { Fragment } from "preact";
import { ForkPanel, MomentPanel } from "../replay/MomentPanel";
import { RecapPanel } from "../replay/RecapPanel";
import { SearchPanel } from "../replay/SearchPanel";
import { useTable } from "../table/table";
import { ChecksPanel } from "./ChecksPanel";
import type { Panel } from "./desk";
import { ExportPanel } from "./ExportPanel";
import { HistoryPanel, ValuesPanel } from "./HistoryPanel";
import { LuckPanel } from "./LuckPanel";
import { RollPanel } from "./RollPanel";
import { UndoPanel } from "./UndoPanel";

function drawn(panel: Panel, onClose: () => void) {
  switch (panel.kind) {
    case "roll":
      return <RollPanel {...panel} onClose={onClose} />;
    case "undo":
      return <UndoPanel {...panel} onClose={onClose} />;
    case "fork":
      return <ForkPanel {...panel} onClose={onClose} />;
    case "moment":
      return <MomentPanel {...panel} onClose={onClose} />;
    case "recap":
      return <RecapPanel {...panel} onClose={onClose} />;
    case "history":
      return <HistoryPanel {...panel} onClose={onClose} />;
    case "values":
      return <ValuesPanel {...panel} onClose={onClose} />;
    case "search":
      return <SearchPanel onClose={onClose} />;
    case "luck":
      return <LuckPanel onClose={onClose} />;
    case "checks":
      return <ChecksPanel onClose={onClose} />;
    case "export":
      return <ExportPanel onClose={onClose} />;
  }
}

export function Panels() {
  const { desk } = useTable();
  return (
    <>
      {desk.panels.value.map((panel) => (
        <Fragment key={JSON.stringify(panel)}>{drawn(panel, () => desk.close(panel))}</Fragment>
      ))}
    </>
  );
}
