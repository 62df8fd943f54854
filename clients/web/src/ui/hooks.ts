import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../net/api";

const RETRY_MS = 2000;

/** Fetches again when `keys` change, and shows the last answer meanwhile. */
export function useFetched<T>(
  fetch: (superseded: AbortSignal) => Promise<T>,
  keys: unknown[],
): { value?: T; problem?: string } {
  const [fetched, setFetched] = useState<{ value?: T; problem?: string }>({});
  useEffect(() => {
    const request = new AbortController();
    const { signal } = request;
    fetch(signal).then(
      (value) => signal.aborted || setFetched({ value }),
      (error) =>
        signal.aborted || setFetched(({ value }) => ({ value, problem: messageOf(error) })),
    );
    return () => request.abort();
  }, [...keys]);
  return fetched;
}

/** Fetches once. After a failure that `mayPass`, it keeps trying while the component is mounted. */
export function useRetried<T>(fetch: () => Promise<T>, mayPass: (error: unknown) => boolean) {
  const [fetched, setFetched] = useState<{ value?: T; problem?: string; retrying?: boolean }>({});
  useEffect(() => {
    let wanted = true;
    async function attempt() {
      if (!wanted) return;
      try {
        setFetched({ value: await fetch() });
      } catch (error) {
        const retrying = mayPass(error);
        setFetched({ problem: messageOf(error), retrying });
        if (retrying) setTimeout(attempt, RETRY_MS);
      }
    }
    void attempt();
    return () => {
      wanted = false;
    };
  }, []);
  return fetched;
}

/** Runs one piece of work at a time, so that a double tap does nothing twice. */
export function useWork() {
  const [state] = useState({ running: false });
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState("");
  async function run(work: () => Promise<unknown>): Promise<void> {
    if (state.running) return;
    state.running = true;
    setBusy(true);
    setProblem("");
    await work().catch((error) => setProblem(messageOf(error)));
    state.running = false;
    setBusy(false);
  }
  return { busy, problem, run, clear: () => setProblem("") };
}

/** Gives a ref for an element, and whether that has come into sight yet. */
export function useSeen<E extends Element>() {
  const ref = useRef<E>(null);
  const [seen, setSeen] = useState(false);
  useEffect(() => {
    if (seen) return;
    const observer = new IntersectionObserver((all) => setSeen(all.some((e) => e.isIntersecting)));
    observer.observe(ref.current as E);
    return () => observer.disconnect();
  }, [seen]);
  return [ref, seen] as const;
}

/** True for a while after `thing` changes. */
export function useFresh(thing: unknown, milliseconds: number): boolean {
  const [stale, setStale] = useState<unknown>(null);
  useEffect(() => {
    const timer = setTimeout(() => setStale(() => thing), milliseconds);
    return () => clearTimeout(timer);
  }, [thing, milliseconds]);
  return Boolean(thing) && thing !== stale;
}
