import * as z from 'zod';

import { Count } from './common';
import { Fix } from './explanation';

export const REPORT_MIME_TYPE = 'application/vnd.linalg-bridge.report.v1+json';

/** Linear algebra that did not leave the kernel. */
export const Unmoved = z.object({
  /** `function`, `lapack`, `blas`, `products`, `compared`, or `small` for calls that are only counted. */
  kind: z.string(),
  /** The function's public name. */
  routine: z.string().nullable(),
  /** The library's function or class that the user called, if that is another. */
  caller: z.string().nullable(),
  /** It was caught, and left to the original. */
  stayed: z.boolean(),
  seconds: z.number()
});
export type Unmoved = z.infer<typeof Unmoved>;

/** One line's seconds, which add up. */
export const ProfileLine = z.object({
  /** `null` gathers the short lines, and the time outside any line. */
  line: Count.nullable(),
  source: z.string(),
  routed: z.number(),
  stayed: z.number(),
  other: z.number(),
  rest: z.number(),
  /** Why its calls stayed in the kernel. */
  why: z.array(z.string()),
  /** What `other` was, the longest first. */
  others: z.array(Unmoved)
});
export type ProfileLine = z.infer<typeof ProfileLine>;

/**
 * The report under a routed cell. Notebooks store it, so fields may be added
 * but never changed, and names are open strings that later releases extend.
 */
export const Report = z.object({
  mode: z.string(),
  /** The one line that shows while the report is folded. */
  summary: z.string(),
  /** One entry per call site, back end and reason. */
  calls: z.array(
    z.object({
      function: z.string(),
      /** `null` for small calls, which are only counted, and unknown sites. */
      line: Count.nullable(),
      backend: z.string(),
      count: Count,
      /** `null` for small calls. */
      seconds: z.number().nullable(),
      reused: Count,
      /** How solves were done, and the iterations of all of them. */
      method: z.string().nullish(),
      iterations: Count.nullish(),
      /** Why the calls did not run on the first choice. */
      reason: z.string().nullable(),
      /** Why they stayed in the kernel, where that is no fallback. */
      note: z.string().nullable(),
      /** Why the back end and the method were chosen. */
      why: z.string().nullish(),
      /** How many of the calls were interrupted. Their back end may be known only as `bridge`. */
      interrupted: Count.nullish(),
      /** From `--compare`: the original's time, and the largest difference. */
      originalSeconds: z.number().nullable(),
      difference: z.number().nullable()
    })
  ),
  /** What is missing on this machine, and how to get it. */
  notes: z.array(z.string()),
  /** Of a cell that took over a second, or was profiled. */
  time: z
    .object({
      seconds: z.number(),
      routed: z.number(),
      /** The largest part, where most of the cell was linear algebra that did not move. */
      most: Unmoved.nullable()
    })
    .optional(),
  /** From `--profile`. */
  profile: z.array(ProfileLine).optional(),
  /** Rewrites that are much faster. */
  hints: z.array(Fix).optional()
});
export type Report = z.infer<typeof Report>;
