import { definitionOf, type Operation } from '../operations';
import type { OnPhase, Phase } from '../protocol/common';

/** With fewer entries in its matrix, a factorization is over before anyone could see it. */
const MANY_ENTRIES = 20_000;
const SLOW_MILLISECONDS = 50;
/** A stack goes through its phases once for each matrix. */
const MOST_IN_A_BURST = 12;

/** Pass on the phases of one call, unless the call is short or they come too fast to read. */
export function phaseFilter(operation: Operation, send: OnPhase): OnPhase {
  const { traits } = definitionOf(operation.kind);
  let allowance =
    traits.factoredEntries(operation) < MANY_ENTRIES ? 0 : MOST_IN_A_BURST;
  let latest: Phase | null = null;
  let sentAt = performance.now();
  return (phase, progress) => {
    const now = performance.now();
    const isSlow = now - sentAt > SLOW_MILLISECONDS;
    if (phase === latest ? progress && isSlow : allowance-- > 0 || isSlow) {
      [latest, sentAt] = [phase, now];
      send(phase, progress);
    }
  };
}
