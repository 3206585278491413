import { Refusal } from '../refusal';

/** @param why Completes "Multigrid …". */
export function unsuited(why: string): Refusal {
  return new Refusal('multigrid-unsuited', `Multigrid ${why}.`);
}

export function isUnsuited(error: unknown): error is Refusal {
  return (
    error instanceof Refusal && error.problem.cause === 'multigrid-unsuited'
  );
}
