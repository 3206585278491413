/** What a call is doing, for whoever watches. A worker runs one call at a time. */
import type { OnPhase, Phase, Progress } from '../protocol/common';

let listener: OnPhase | null = null;

export function enterPhase(phase: Phase, progress?: Progress): void {
  listener?.(phase, progress);
}

/** Hear the phases that a synchronous call enters. */
export function watchPhases<T>(onPhase: OnPhase, call: () => T): T {
  const outer = listener;
  listener = onPhase;
  try {
    return call();
  } finally {
    listener = outer;
  }
}

/** Run a call only until it would enter a phase. It ends as if by an error, and so cleans up. */
export function runUntil(phase: Phase, call: () => void): void {
  const [outer, stop] = [listener, new Error(`Stopped before ${phase}.`)];
  const onPhase = (entered: Phase): void => {
    if (entered === phase) {
      throw stop;
    }
    outer?.(entered);
  };
  try {
    watchPhases(onPhase, call);
  } catch (error) {
    if (error !== stop) {
      throw error;
    }
  }
}
