/**
 * For the `touchmove` of anything that a finger drags. Even under `touch-action: none`, Chromium
 * starts an unseen fling when the finger lifts, and spends the next tap on stopping it.
 */
export function preventFling(event: TouchEvent): void {
  if (event.cancelable) event.preventDefault();
}
