/** What the `explainer` program is asked, and what it answers. */
import * as z from 'zod';

import { CauseId } from './causes';
import { Count, Handle, Mode } from './common';
import { Death } from './death';
import { MatrixCopy } from './diagnosis';
import { Fix } from './explanation';
import { Facts } from './facts';
import { FailedCall } from './failed-call';

/** Python's `sys.prefix` and `sys.path`. */
const Environment = z.object({
  prefix: z.string(),
  paths: z.array(z.string())
});
export type Environment = z.infer<typeof Environment>;

/** The process that failed, and what only it can know. */
export const KernelFacts = z.object({
  pid: Count,
  facts: Facts,
  environment: Environment.optional()
});
export type KernelFacts = z.infer<typeof KernelFacts>;

/** A failed call whose values the kernel will hand over as they are wanted. */
export const HeldCall = z.object({
  call: FailedCall,
  /** Of the memory file into which it copies them. */
  memory: Handle,
  /** What runs a trial, and the variables that it needs. */
  python: z.string(),
  variables: z.record(z.string(), z.string()),
  /** What `%explain --longer` knows it by, if that can be asked. */
  token: z.string().nullable(),
  isPatient: z.boolean()
});
export type HeldCall = z.infer<typeof HeldCall>;

/** All that the card of a GPU's failure was made from, so that it can be made again later. */
export const Moment = z.object({
  /** In milliseconds since 1970. */
  at: z.number(),
  /** As in a `failure`. For a `fallback`, its text is the error, and `causes` are its own. */
  error: z.string(),
  output: z.string(),
  causes: z.array(CauseId).nullable(),
  facts: Facts
});
export type Moment = z.infer<typeof Moment>;

export const Inquiry = z.discriminatedUnion('type', [
  /** Text that may have come from another machine. */
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({
    type: z.literal('failure'),
    /** The exception with its chain, and what was printed before it. */
    error: z.string(),
    output: z.string(),
    /** For each error of the chain, the names of its class and bases. */
    raised: z.array(z.array(z.string())),
    kernel: KernelFacts,
    held: HeldCall.nullable()
  }),
  z.object({
    type: z.literal('fallback'),
    /** The reason in the report. */
    text: z.string(),
    /** Those of the back ends that were passed. With none, `text` quotes another library's error. */
    causes: z.array(CauseId),
    kernel: KernelFacts
  }),
  z.object({
    type: z.literal('slow'),
    /** The rewrite that may apply. */
    rewrite: z.string(),
    held: HeldCall,
    mode: Mode,
    /** What one such call took, if that is known. */
    seconds: z.number().nullable()
  }),
  z.object({ type: z.literal('past'), moment: Moment, kernel: KernelFacts }),
  z.object({ type: z.literal('death'), death: Death })
]);
export type Inquiry = z.infer<typeof Inquiry>;

export const Answer = z.object({
  /** The explanation in each stored format. */
  bundle: z.record(z.string(), z.unknown()).optional(),
  moment: Moment.optional(),
  /** With no explanation for a matrix: what was measured. */
  remark: z.string().optional(),
  /** For a slow call. */
  hint: Fix.optional(),
  /** The card offers to examine for longer. */
  isUnfinished: z.literal(true).optional()
});
export type Answer = z.infer<typeof Answer>;

/** What the explainer may ask of a held call before it answers. Numbers are expressions. */
export const Want = z.discriminatedUnion('wants', [
  z.object({
    wants: z.literal('matrix'),
    matrix: Count,
    rightSide: Count.nullable(),
    /** Subtract the first line along this axis from the others. */
    centre: Count.nullable(),
    /** Of a stack, take the least definite and not the least regular. */
    needsDefinite: z.boolean()
  }),
  z.object({ wants: z.literal('non-finite'), expression: Count }),
  z.object({ wants: z.literal('copies') })
]);
export type Want = z.infer<typeof Want>;

export const Supply = z.object({
  matrix: MatrixCopy.optional(),
  /** How many entries are NaN or infinite. */
  nonFinite: Count.optional(),
  /** By expression: where its pickle lies, as offset and length. */
  copies: z.record(z.string(), z.tuple([Count, Count])).optional(),
  /** Why there is nothing. */
  refusal: z.string().optional()
});
export type Supply = z.infer<typeof Supply>;
