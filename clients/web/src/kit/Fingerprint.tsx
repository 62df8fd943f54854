import "./fingerprint.css";
import type { Ending } from "../proof/memory";
import { useTable } from "../session/table";
import { NotLoaded, useCode } from "../ui/lazily";

function Words({ hash }: { hash: string }) {
  const { value: words, failed } = useCode(async () =>
    (await import("../proof/fingerprint")).fingerprint(hash),
  );
  if (!words) return <NotLoaded failed={failed} />;
  return (
    <div class="fingerprint">
      <b lang="en" translate={false}>
        {words}
      </b>
      <small class="hint">
        The log's fingerprint. Read it aloud: if everyone has the same words, you all saw the same
        game.
      </small>
    </div>
  );
}

/** Only of a session's end that this device has checked: the server's word would prove nothing. */
export function Fingerprint(props: { of(ending: Ending): boolean; withRecap?: boolean }) {
  const { verifier, panels } = useTable();
  const ending = verifier.memory.value.endings.findLast(props.of);
  if (!ending) {
    // In the feed this is also a session's start, which has none.
    if (props.withRecap || verifier.behind.value) return null;
    return (
      <p class="fingerprint hint">
        This device didn't see the session end, so it shows no fingerprint for it.
      </p>
    );
  }
  const openRecap = () => panels.open({ kind: "recap", session: ending.session });
  return (
    <>
      {props.withRecap && (
        <button type="button" class="button small to-recap" onClick={openRecap}>
          Read the recap
        </button>
      )}
      <Words key={ending.hash} hash={ending.hash} />
    </>
  );
}
