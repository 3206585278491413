/** One call's way down its chain of back ends. */
import type { Call, Outcome } from '../messages/kernel';
import { driverFacts } from '../platform/libraries';
import { policyOf } from '../protocol/causes';
import type { Problem } from '../protocol/common';
import { ignoredMethod } from './planning/placement';
import type { BackendState } from './supervision/backend-state';
import { overruled, problemInWords, reasonInWords } from './wording';

/** A back end that did not answer. */
export interface IPassed {
  backend: BackendState;
  problem: Problem;
  /** Whether it was there to be tried. */
  wasTried: boolean;
  isOverruled?: boolean;
}

let hasGpu: boolean | undefined;

/** A machine with no GPU lacks no driver. */
function isWorthSaying({ cause }: Problem, { device }: Call): boolean {
  if (cause !== 'driver-missing' || device !== null) {
    return true;
  }
  if (hasGpu === undefined) {
    const { hasHardware, moduleVersion } = driverFacts(null);
    hasGpu = hasHardware === true || moduleVersion !== null;
  }
  return hasGpu;
}

/** Records the back ends that were passed, and makes the outcome from them. */
export class Passage {
  /**
   * @param missing Why `auto` could not consider the GPU.
   * @param earlier Those passed when this call's factors were made.
   */
  constructor(
    call: Call,
    missing: Problem | null,
    earlier: readonly IPassed[]
  ) {
    this._call = call;
    this._missing = missing && isWorthSaying(missing, call) ? missing : null;
    this.passed = [...earlier];
  }

  readonly passed: IPassed[];
  /** From the last back end that weighed the call. */
  quote: Outcome['quote'];

  /** `auto` chooses among what is available, so only a failure is a fallback there. */
  get isFallback(): boolean {
    return this.passed.some(
      ({ problem, wasTried }) =>
        this._call.mode !== 'auto' ||
        (wasTried && !policyOf(problem).isExpectedInAuto)
    );
  }

  /** Unless the fields say otherwise, the kernel runs the original. */
  outcome(fields: Partial<Outcome> = {}): Outcome {
    const passed = this.passed.map(({ backend, problem }) => ({
      backend: backend.manifest.name,
      problem
    }));
    return {
      backend: 'kernel',
      reused: false,
      passed,
      reason: reasonInWords(passed),
      fallback: this.isFallback,
      note: null,
      missing: [
        ...(this._missing ? [problemInWords(this._missing)] : []),
        ...ignoredMethod()
      ],
      resend: false,
      raises: null,
      quote: this.quote,
      ...fields
    };
  }

  /** The outcome, if a problem leaves nothing for the other back ends to try. */
  endedBy(problem: Problem): Outcome | null {
    if (problem.cause === 'kernel-is-better') {
      return this.outcome({ note: problem.message });
    }
    const { raises } = policyOf(problem);
    return raises && this.outcome({ raises, reason: problem.message });
  }

  /** A matrix that one back end has solved was sound, whatever the others said of it. */
  async overrule(solver: BackendState): Promise<void> {
    const disputed = this.passed.filter(
      ({ wasTried, isOverruled, problem }) =>
        wasTried && !isOverruled && policyOf(problem).blame === 'disputable'
    );
    for (const each of disputed) {
      each.problem = overruled(each.problem, solver.manifest.name);
      each.isOverruled = true;
      // PARDISO's static pivoting fails on some matrices, which says nothing of the next.
      if (each.backend.manifest.device === 'gpu') {
        await each.backend.blame(this._call.operation.kind, each.problem);
      }
    }
  }

  private readonly _call: Call;
  private readonly _missing: Problem | null;
}
