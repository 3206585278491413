import * as z from 'zod';

import { Count } from './common';

export const REPORT_MIME_TYPE = 'application/vnd.linalg-bridge.report.v1+json';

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
      /** From `--compare`: the original's time, and the largest difference. */
      originalSeconds: z.number().nullable(),
      difference: z.number().nullable()
    })
  ),
  /** What is missing on this machine, and how to get it. */
  notes: z.array(z.string())
});
export type Report = z.infer<typeof Report>;
