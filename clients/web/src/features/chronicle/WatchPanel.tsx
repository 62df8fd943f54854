/** Watching a session again: the board and the story, played together. */
import "./watch.css";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { ClockFace } from "../../kit/Clock";
import { Dialog } from "../../kit/Dialog";
import { Star } from "../../kit/Star";
import type { RecapPage, Sessions } from "../../protocol";
import { useResource } from "../../session/hooks";
import { linkTo } from "../../session/links";
import { type Table, useTable } from "../../session/table";
import { Problem } from "../../ui/Card";
import { IconButton } from "../../ui/Icon";
import { Pick } from "../../ui/Pick";
import { ShareLink } from "../../ui/ShareLink";
import { Moment, Prose, Said } from "./Moment";
import { Company } from "./Recap";
import { type Step, stepAt, stepsOf } from "./reel";
import { readRecap, SourceContext } from "./source";

const SPEEDS = [0.5, 1, 2, 4, 8].map((speed) => [String(speed), `${speed}×`] as const);
const STEPS_IN_SIGHT = 40;

interface WatchProps {
  /** Without it, the session is the one that holds `seq`. */
  session?: number;
  seq?: number;
  /** Draws a board of the view on show, read-only. */
  board(id: string): ComponentChildren;
  onClose(): void;
}

async function sessionAt(table: Table, seq: number): Promise<number> {
  const { sessions } = await table.request<Sessions>("sessions");
  const found = sessions.find(({ first, last }) => first <= seq && seq <= (last ?? seq));
  if (!found) throw new Error(`#${seq} is in no session.`);
  return found.number;
}

export function WatchPanel({ session, seq = 0, board, onClose }: WatchProps) {
  const table = useTable();
  const { value: recap, problem } = useResource(
    async () => readRecap(table.held, session ?? (await sessionAt(table, seq))),
    [table.stars.edition.value],
  );
  return (
    <Dialog title={recap?.title ?? "Watching again"} onClose={onClose}>
      <div class="showing">
        <Problem text={problem} />
        {!recap && !problem && <progress aria-label="Finding the session" />}
        <SourceContext.Provider value={table.held}>
          {recap && <Showing recap={recap} from={seq || recap.first} board={board} />}
        </SourceContext.Provider>
      </div>
    </Dialog>
  );
}

interface ShowingProps {
  recap: RecapPage;
  from: number;
  board: WatchProps["board"];
}

function Showing({ recap, from, board }: ShowingProps) {
  const table = useTable();
  const { replay, panels } = table;
  const [seq, setSeq] = useState(from);
  const [playing, setPlaying] = useState(true);
  const [skipQuiet, setSkipQuiet] = useState(true);
  const [linked, setLinked] = useState(false);
  const steps = useMemo(() => stepsOf(recap, skipQuiet), [recap, skipQuiet]);
  const index = stepAt(steps, seq);
  const [next, speed] = [steps[index + 1], replay.speed.value];
  const view = replay.moment.value?.view;
  const arrived = replay.moment.value?.seq === seq;

  useLayoutEffect(() => replay.watch(), [replay]);
  // Pressing Play asks again for a moment that didn't come.
  useEffect(() => replay.visit(seq), [replay, seq, playing]);
  useEffect(() => {
    if (!playing || !arrived) return;
    const wait = next ? (steps[index]?.milliseconds ?? 0) / speed : 0;
    const timer = setTimeout(() => (next ? setSeq(next.seq) : setPlaying(false)), wait);
    return () => clearTimeout(timer);
  }, [playing, arrived, seq, next?.seq, speed]);

  const goTo = (to: number) => setSeq(steps[to]?.seq ?? seq);
  const stepTo = (to: number) => {
    setPlaying(false);
    goTo(to);
  };
  const chapters = recap.scenes.filter(({ seq, title }) => title && seq !== recap.first);
  const chapter = chapters.findLast((scene) => scene.seq <= seq)?.seq ?? recap.first;
  const place = (at: number) => ({ left: `${(100 * at) / Math.max(1, steps.length - 1)}%` });
  return (
    <>
      <div class={`showing-stage ${view?.current_board ? "with-board" : ""}`}>
        {view?.current_board ? board(view.current_board) : <Company cast={recap.cast} />}
        <div class="tale-clocks">
          {Object.entries(view?.clocks ?? {}).map(([id, clock]) => (
            <span key={id}>
              <ClockFace {...clock} /> <span>{clock.name}</span>
            </span>
          ))}
        </div>
      </div>
      <StorySoFar
        recap={recap}
        steps={steps}
        index={index}
        everything={!skipQuiet}
        live={!playing}
      />
      <div class="showing-controls">
        <div class="transport">
          <IconButton
            icon="left"
            label="A step back"
            repeats
            disabled={!index}
            onClick={() => stepTo(index - 1)}
          />
          <IconButton
            icon={playing ? "pause" : "play"}
            label={playing ? "Pause" : "Play"}
            onClick={() => {
              if (!next) goTo(0);
              setPlaying(!playing);
            }}
          />
          <IconButton
            icon="right"
            label="A step on"
            repeats
            disabled={!next}
            onClick={() => stepTo(index + 1)}
          />
          <div class="track">
            <div class="track-marks" aria-hidden="true">
              {chapters.map(({ seq }) => (
                <i key={seq} class="highlight is-phase" style={place(stepAt(steps, seq))} />
              ))}
              {steps.map(
                ({ seq, moment }, at) =>
                  moment?.stars && (
                    <i key={`*${seq}`} class="highlight is-star" style={place(at)} />
                  ),
              )}
            </div>
            <input
              type="range"
              aria-label="Moment"
              aria-valuetext={`Step ${index + 1} of ${steps.length}`}
              max={steps.length - 1}
              value={index}
              onInput={(event) => goTo(event.currentTarget.valueAsNumber)}
            />
          </div>
        </div>
        <div class="showing-choices">
          <Pick
            label="Chapter"
            value={String(chapter)}
            options={[
              [String(recap.first), "The beginning"],
              ...chapters.map(({ seq, title }) => [String(seq), title?.text ?? ""] as const),
            ]}
            onPick={(at) => setSeq(Number(at))}
          />
          <Pick
            label="Speed"
            value={String(speed)}
            options={SPEEDS}
            onPick={(chosen) => {
              replay.speed.value = Number(chosen);
            }}
          />
          <label class="tale-switch">
            <input type="checkbox" checked={skipQuiet} onChange={() => setSkipQuiet(!skipQuiet)} />
            Skip quiet parts
          </label>
          <IconButton
            icon="link"
            label="Link to this moment"
            onClick={() => {
              setPlaying(false);
              setLinked(playing || !linked);
            }}
          />
        </div>
        {linked && !playing && (
          <div class="stack">
            <ShareLink label="Link for the table" url={linkTo(table, "replay", seq)} />
            <button type="button" class="button small" onClick={() => panels.visit(seq)}>
              See the sheets as they were here
            </button>
          </div>
        )}
      </div>
    </>
  );
}

interface StorySoFarProps {
  recap: RecapPage;
  steps: Step[];
  index: number;
  everything: boolean;
  /** A screen reader is told of each step, which it couldn't keep up with in play. */
  live: boolean;
}

function StorySoFar({ recap, steps, index, everything, live }: StorySoFarProps) {
  const scroller = useRef<HTMLElement>(null);
  const titles = new Map(recap.scenes.map(({ seq, title }) => [seq, title]));
  const ended = index === steps.length - 1;
  useLayoutEffect(() => {
    const box = scroller.current as HTMLElement;
    const latest = [...box.querySelectorAll<HTMLElement>(":scope > div:not(:empty)")].at(-1);
    // A long passage is read from its top.
    box.scrollTop = Math.min(box.scrollHeight, (latest?.offsetTop ?? 0) - 8);
  }, [index]);
  return (
    <section
      ref={scroller}
      class="tale showing-story"
      aria-label="The story"
      aria-live={live ? "polite" : "off"}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
    >
      {steps.slice(Math.max(0, index - STEPS_IN_SIGHT), index + 1).map(({ seq, moment }) => {
        const title = titles.get(seq);
        return (
          <div key={seq}>
            {seq === recap.first && <p class="tale-date">{recap.campaign}</p>}
            {seq === recap.first && <Prose text={recap.opening} />}
            {title && (
              <h3>
                <Said line={title} />
              </h3>
            )}
            {moment && (
              <>
                <Prose text={moment.prose} />
                <Moment moment={moment} cast={recap.cast} everything={everything}>
                  <Star seq={seq} />
                </Moment>
              </>
            )}
          </div>
        );
      })}
      {ended && recap.summary.length > 0 && (
        <div>
          <h3>What changed</h3>
          {recap.summary.map((line) => (
            <p key={line.text}>
              <Said line={line} />
            </p>
          ))}
        </div>
      )}
    </section>
  );
}
