import { type CauseId, policyOf } from '../protocol/causes';
import type { Problem } from '../protocol/common';
import type { RefusalFlags } from '../protocol/common';

/** A back end gives no answer to this call, and the next one is tried. */
export class Refusal extends Error {
  constructor(
    cause: CauseId,
    message: string,
    { fix, ...flags }: { fix?: string } & RefusalFlags = {}
  ) {
    super(message);
    this.problem = { cause, message, ...(fix && { fix }) };
    this.flags = flags;
  }

  static of({ cause, message, fix }: Problem): Refusal {
    return new Refusal(cause, message, { fix });
  }

  readonly problem: Problem;
  readonly flags: RefusalFlags;

  /** The same, telling also of what else was tried. */
  with(other: Refusal): Refusal {
    const { cause, message, fix } = this.problem;
    return new Refusal(cause, `${message} ${other.message}`, {
      fix,
      ...this.flags
    });
  }
}

export function isLackOfMemory(error: unknown): error is Refusal {
  return error instanceof Refusal && policyOf(error.problem).isLackOfMemory;
}

/** The original decides what NaN and infinity mean: a warning, an error or neither. */
export function requireFinite(
  values: Float32Array | Float64Array,
  what: string
): void {
  // Zero times a value is zero unless the value is NaN or infinite.
  let even = 0;
  let odd = values.length % 2 ? 0 * values[values.length - 1] : 0;
  for (let i = 1; i < values.length; i += 2) {
    even += 0 * values[i - 1];
    odd += 0 * values[i];
  }
  if (even + odd !== 0) {
    throw new Refusal('non-finite-input', `The ${what} holds NaN or infinity.`);
  }
}
