/** Putting outside text and numbers into sentences. */

const LONGEST_NAME = 160;

/** Outside text as part of a sentence: one short line, which opens no code span. */
export function plain(text: string): string {
  const line = text
    .slice(0, LONGEST_NAME)
    .replaceAll('`', "'")
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  return text.length > LONGEST_NAME ? `${line}…` : line;
}

export function code(text: string): string {
  return `\`${plain(text) || '""'}\``;
}

export function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** British English puts no comma before the last item. */
export function listed(
  items: string[],
  type: Intl.ListFormatType = 'conjunction'
): string {
  return new Intl.ListFormat('en-GB', { type }).format(items);
}

/** The bare figure, for a sentence that has given its unit. */
export function gibibytes(bytes: number): string {
  return (bytes / 2 ** 30).toFixed(1);
}

export function size(bytes: number): string {
  return bytes < 2 ** 30
    ? `${Math.ceil(bytes / 2 ** 20)} MiB`
    : `${gibibytes(bytes)} GiB`;
}

/** Such as `3.0 of 4.0 GiB`. */
export function share(part: number, whole: number): string {
  return part < 2 ** 27 || whole < 2 ** 30
    ? `${size(part)} of ${size(whole)}`
    : `${gibibytes(part)} of ${size(whole)}`;
}

/** Such as `3 minutes ago`, which holds in the reader's time zone too. */
export function ago(milliseconds: number): string {
  const seconds = Math.max(1, milliseconds / 1000);
  const [count, unit] =
    seconds < 120
      ? ([seconds, 'second'] as const)
      : seconds < 7200
        ? ([seconds / 60, 'minute'] as const)
        : ([seconds / 3600, 'hour'] as const);
  return new Intl.RelativeTimeFormat('en-GB').format(-Math.round(count), unit);
}
