import type { Call, Outcome, Redone } from '../messages/kernel';
import type { CallStatus, Fallback } from '../protocol/status';

const KEPT_FALLBACKS = 10;

/** Where the latest call ran, and the latest few that fell back. */
export class CallLog {
  last: CallStatus | null = null;
  /** The newest first. Repeats are counted, so that a loop does not push out the rest. */
  fallbacks: Fallback[] = [];

  record(
    call: Call,
    { backend, reason, passed, fallback, resend, solved }: Outcome
  ): void {
    // The call itself follows, unless an earlier step has ended in the kernel.
    if (resend || (call.type !== 'call' && backend !== 'kernel')) {
      return;
    }
    this._add({
      function: call.function,
      mode: call.mode,
      backend,
      reason,
      passed,
      at: Date.now(),
      isFallback: fallback,
      solved
    });
  }

  recordRedone(call: Redone, holders: string | null): void {
    this._add({
      function: call.function,
      mode: call.mode,
      backend: 'kernel',
      reason: call.reason,
      holders,
      passed: [],
      at: Date.now(),
      isFallback: true
    });
  }

  private _add(last: Omit<Fallback, 'count'>): void {
    this.last = last;
    if (last.isFallback) {
      const earlier = this.fallbacks.find(
        each => kindOf(each) === kindOf(last)
      );
      this.fallbacks = [
        { ...last, count: (earlier?.count ?? 0) + 1 },
        ...this.fallbacks.filter(each => each !== earlier)
      ].slice(0, KEPT_FALLBACKS);
    }
  }
}

/** By causes, since one cause's sentence varies with its figures and with a pause. */
function kindOf({ function: name, backend, passed = [] }: CallStatus): string {
  const causes = passed.map(each => [each.backend, each.problem.cause]);
  return JSON.stringify([name, backend, causes]);
}
