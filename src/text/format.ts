/** Numbers and names as the panel and the report show them. */
import type { TranslationBundle } from '@jupyterlab/translation';

import { BACKEND_TITLES } from './backend-titles';

const BYTE_UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'];

export function formatBytes(bytes: number): string {
  const { figure, unit } = inByteUnits(bytes);
  return `${figure} ${unit}`;
}

export function inByteUnits(bytes: number): { figure: string; unit: string } {
  let power = 0;
  // Moving up before 1000 keeps every figure within three digits.
  while (bytes / 1024 ** power >= 999.5 && power < BYTE_UNITS.length - 1) {
    power++;
  }
  return {
    figure: significant(bytes / 1024 ** power, 3),
    unit: BYTE_UNITS[power]
  };
}

export function formatSeconds(seconds: number): string {
  if (seconds >= 0.9995) {
    return `${significant(seconds, 3)} s`;
  }
  return seconds >= 0.0009995
    ? `${significant(seconds * 1e3, 3)} ms`
    : `${significant(seconds * 1e6, 3)} µs`;
}

/** A clock's reading, such as 1:05. */
export function formatElapsed(seconds: number): string {
  const whole = Math.max(0, Math.floor(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, '0')}`;
}

/** A time of day, with its date unless that is today. */
export function formatMoment(time: number): string {
  const date = new Date(time);
  return date.toDateString() === new Date().toDateString()
    ? date.toLocaleTimeString()
    : date.toLocaleString();
}

export function formatPercent(percent: number): string {
  return (percent / 100).toLocaleString(undefined, { style: 'percent' });
}

export function formatShare(part: number, whole: number): string {
  return formatPercent((100 * part) / (whole || 1));
}

export function formatRatio(ratio: number): string {
  return `${significant(ratio, ratio < 10 ? 2 : 3)}×`;
}

export function formatDifference(difference: number): string {
  return difference === 0 ? '0' : difference.toExponential(1);
}

export function formatCount(count: number): string {
  return count.toLocaleString();
}

/** With the "and" of JupyterLab's language, which need not be the browser's. */
export function formatList(items: string[]): string {
  return new Intl.ListFormat(document.documentElement.lang || 'en').format(
    items
  );
}

/** A back end from a later release keeps the name that it was stored under. */
export function formatBackend(name: string, trans: TranslationBundle): string {
  if (name === 'kernel') {
    return trans.__('Kernel');
  }
  if (name === 'bridge') {
    return trans.__('Bridge');
  }
  return BACKEND_TITLES.get(name) ?? name;
}

function significant(value: number, digits: number): string {
  return value.toLocaleString(undefined, { maximumSignificantDigits: digits });
}
