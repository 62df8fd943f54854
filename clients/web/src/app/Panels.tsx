import "./panels.css";
import { Fragment } from "preact";
import { ChecksPanel } from "../features/audit/ChecksPanel";
import { CorrectionsPanel } from "../features/audit/CorrectionsPanel";
import { ExportPanel } from "../features/audit/ExportPanel";
import { HistoryPanel, ValuesPanel } from "../features/audit/HistoryPanel";
import { LuckPanel } from "../features/audit/LuckPanel";
import { RollPanel } from "../features/audit/RollPanel";
import { UndoPanel } from "../features/audit/UndoPanel";
import { BoardChanges } from "../features/boards/BoardChanges";
import { RecapPanel } from "../features/chronicle/RecapPanel";
import { SharePanel } from "../features/chronicle/SharePanel";
import { WatchPanel } from "../features/chronicle/WatchPanel";
import { DisplayLinks } from "../features/display/DisplayLinks";
import { ForkPanel, MomentPanel } from "../features/replay/MomentPanel";
import { lazyDialog } from "../kit/lazyDialog";
import type { Panel } from "../session/panelStack";
import { useTable } from "../session/table";
import { lazily } from "../ui/lazily";

const BoardView = lazily(async () => (await import("../features/boards/BoardView")).BoardView);
const PagePanel = lazyDialog(async () => (await import("../features/journal/PagePanel")).PagePanel);
const SearchPanel = lazyDialog(
  async () => (await import("../features/search/SearchPanel")).SearchPanel,
);
const PinPanel = lazyDialog(async () => (await import("../features/journal/PinPanel")).PinPanel);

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
    case "share":
      return <SharePanel {...panel} onClose={onClose} />;
    case "watch":
      return (
        <WatchPanel {...panel} board={(id) => <BoardView id={id} tracking />} onClose={onClose} />
      );
    case "page":
      return <PagePanel {...panel} onClose={onClose} />;
    case "pin":
      return <PinPanel {...panel} onClose={onClose} />;
    case "history":
      return <HistoryPanel {...panel} onClose={onClose} />;
    case "values":
      return <ValuesPanel {...panel} onClose={onClose} />;
    case "search":
      return <SearchPanel onClose={onClose} />;
    case "boardChanges":
      return <BoardChanges onClose={onClose} />;
    case "display":
      return <DisplayLinks onClose={onClose} />;
    case "luck":
      return <LuckPanel onClose={onClose} />;
    case "corrections":
      return <CorrectionsPanel onClose={onClose} />;
    case "checks":
      return <ChecksPanel onClose={onClose} />;
    case "export":
      return <ExportPanel onClose={onClose} />;
  }
}

export function Panels() {
  const { panels } = useTable();
  return (
    <>
      {panels.stack.value.map((panel) => (
        <Fragment key={JSON.stringify(panel)}>{drawn(panel, () => panels.close(panel))}</Fragment>
      ))}
    </>
  );
}
