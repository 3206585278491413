/** The call that failed, as the user wrote it and as its frames held it. */
import * as z from 'zod';

import { Count } from './common';

const Scalar = z.union([z.number(), z.string(), z.boolean(), z.null()]);

export const ArrayTraits = z.object({
  /** The top package of its type, or `list`. */
  library: z.string(),
  shape: z.array(Count.nullable()),
  dtype: z.string().nullable(),
  device: z.string().nullable(),
  /** How many entries it stores, if it is sparse. */
  stored: Count.nullable(),
  hasGradient: z.boolean(),
  /** A table's columns that hold something other than numbers. */
  textColumns: z.array(
    z.object({
      label: z.string(),
      /** Of its first rows: the shares that look like numbers, and that are unlike all earlier ones. */
      numeric: z.number(),
      distinct: z.number(),
      /** The first value that is no number. */
      example: z.string().nullable()
    })
  )
});
export type ArrayTraits = z.infer<typeof ArrayTraits>;

export const Value = z.object({
  /** The names of its class and of that one's bases. */
  types: z.array(z.string()),
  scalar: Scalar.optional(),
  array: ArrayTraits.optional(),
  /** The scalar attributes of a library's object, such as an estimator's `alpha`. */
  settings: z.record(z.string(), Scalar).optional(),
  /** The arrays that such an object holds, as indices of expressions. */
  holds: z.record(z.string(), Count).optional()
});
export type Value = z.infer<typeof Value>;

/** How an expression is made of others, which it names by their indices. */
export const Application = z.object({
  form: z.enum(['function', 'method', 'operator', 'attribute', 'subscript']),
  /** The function's, method's or attribute's own name, or the operator's sign. */
  name: z.string(),
  /** Where a library defines it. It is empty for the user's own, and for an operator. */
  module: z.string(),
  /** The function that is called, or what stands before the dot or the bracket. */
  head: Count.nullable(),
  /** A keyword of `*` or `**` marks one that is unpacked. */
  operands: z.array(
    z.object({ keyword: z.string().nullable(), expression: Count })
  )
});
export type Application = z.infer<typeof Application>;

export const Expression = z.object({
  /** The user's own text. It is `null` for what only a library holds. */
  text: z.string().nullable(),
  /** The notebook's variable that is the same object, where `text` is not one. */
  alias: z.string().nullable(),
  /** It needs no parentheses before a dot. */
  isAtom: z.boolean(),
  /** `null` where only running the user's code would tell. */
  value: Value.nullable(),
  application: Application.nullable()
});
export type Expression = z.infer<typeof Expression>;

export const Statement = z.object({
  /** Its text on each side of the call. */
  before: z.string(),
  after: z.string(),
  isInLoop: z.boolean(),
  /** What it does with `result`, as far as a trial may follow, and the values that this reads. */
  rest: z.object({ code: z.string(), values: z.array(Count) }).optional()
});
export type Statement = z.infer<typeof Statement>;

/** Of a solve that raised nothing. A figure that is not finite is `null`. */
export const SilentFailure = z.object({
  /** Over the right-hand side. */
  residual: z.number().nullable(),
  /** The answer's largest entry. */
  largest: z.number().nullable(),
  /** What an iterative solver returned beside its answer. */
  info: z.int().optional()
});
export type SilentFailure = z.infer<typeof SilentFailure>;

export const FailedCall = z.object({
  expressions: z.array(Expression),
  /** The call or operation of the user's. */
  root: Count,
  /** The libraries' own calls beneath it, the innermost first. */
  inner: z.array(Count),
  /** The sparse matrix that its arguments store, if they begin `data, indices, indptr, b`. */
  assembled: Count.optional(),
  /** `asked` is a diagnosis on demand, whose operands are a matrix and a right-hand side. */
  how: z.enum(['error', 'warning', 'silence', 'asked', 'slow']),
  /** The names of the exception's or warning's class and bases. */
  raised: z.array(z.string()),
  silence: SilentFailure.optional(),
  /** `null` where a new cell could not run it, or would find other values. */
  statement: Statement.nullable(),
  /** Of an operator such as `-=`: the text on its left. */
  updated: z.string().optional(),
  /** The user's function in which it stands. */
  within: z.string().nullable(),
  /** The user's code has run since, and the values are those of now. */
  mayHaveChanged: z.boolean(),
  /** The names that are taken, with the module that each is, if it is one. */
  names: z.record(z.string(), z.string().nullable())
});
export type FailedCall = z.infer<typeof FailedCall>;

/** Statements to run on copies, in which `_N` is the value of expression N. */
export const Trial = z.object({
  /** These are not timed. */
  imports: z.array(z.string()),
  values: z.array(Count),
  /** It assigns `result`, and perhaps a list of `figures`. */
  code: z.string()
});
export type Trial = z.infer<typeof Trial>;

export const TrialProgress = z.discriminatedUnion('type', [
  z.object({ type: z.literal('loaded') }),
  z.object({ type: z.literal('unloadable') }),
  z.object({ type: z.literal('raised') }),
  z.object({
    type: z.literal('ran'),
    /** The names of their classes. */
    warnings: z.array(z.string()),
    /** Of the arrays in the result. It is `null` where there are none. */
    isFinite: z.boolean().nullable(),
    shape: z.array(Count).nullable(),
    figures: z.array(z.number().nullable()),
    seconds: z.number()
  })
]);
export type TrialProgress = z.infer<typeof TrialProgress>;
