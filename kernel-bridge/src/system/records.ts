import type * as z from 'zod';

/** `null` for text that is no such record, as a file that is half written. */
export function parseRecord<T>(schema: z.ZodType<T>, text: string): T | null {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return null;
  }
}
