import * as z from 'zod';

import { CauseId } from './causes';

export const Mode = z.enum(['auto', 'gpu', 'cpu', 'kernel']);
export type Mode = z.infer<typeof Mode>;

/** As in its manifest. Where a call ran, `kernel` stands for the original. */
export const BackendName = z.string();
export type BackendName = z.infer<typeof BackendName>;

/** What a call is doing. Only solves go past `computing`. */
export const Phase = z.enum([
  'loading',
  'computing',
  'analysing',
  'coarsening',
  'factoring',
  'checking',
  'solving',
  'iterating'
]);
export type Phase = z.infer<typeof Phase>;

export const Count = z.int().nonnegative();

/** How far an iteration has come. Its residual is a share of the first. */
export const Progress = z.object({ iterations: Count, residual: z.number() });
export type Progress = z.infer<typeof Progress>;

/** How a solve was done. A direct method has no iterations. */
export const Solved = z.object({
  method: z.string(),
  iterations: Count.nullable(),
  /** The back end has no other method. */
  isOnly: z.boolean().optional(),
  /** The method that came before it: too large, failed, or dearer for the solves that were asked. */
  after: z
    .object({ method: z.string(), by: z.enum(['memory', 'failure', 'cost']) })
    .optional()
});
export type Solved = z.infer<typeof Solved>;

/** Why something did not work, in words for the user. */
export const Problem = z.object({
  cause: CauseId,
  /** What was observed, as whole sentences. */
  message: z.string(),
  /** What to do about it, where something can be done. */
  fix: z.string().optional()
});
export type Problem = z.infer<typeof Problem>;

/** One that a notebook has stored, or a kernel has sent. Either may be of a later release, with new ids. */
export const AnyProblem = Problem.extend({ cause: z.string() });
export type AnyProblem = z.infer<typeof AnyProblem>;

/** What the bridge must know of a refusal, beside its problem. */
export const RefusalFlags = z.object({
  /** Only a new process can go on. */
  endsWorker: z.boolean().optional(),
  /** The call was too large and was never tried, which says nothing of the next one. */
  isForeseen: z.boolean().optional()
});
export type RefusalFlags = z.infer<typeof RefusalFlags>;

export type OnPhase = (phase: Phase, progress?: Progress) => void;

/** What a process opens shared memory by: a descriptor that it has inherited, or else a name. */
export const Handle = z.union([Count, z.string()]);
export type Handle = z.infer<typeof Handle>;
