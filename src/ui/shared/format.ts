import { t } from './messages.ts';

const inUnit = (value: number, unit: string): string =>
  value.toLocaleString(t('language'), { style: 'unit', unit, maximumFractionDigits: 1 });

export function formatSize(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? inUnit(bytes / 1000, 'kilobyte') : inUnit(bytes / 1e6, 'megabyte');
}

export function formatDuration(ms: number): string {
  return ms < 1000 ? inUnit(ms, 'millisecond') : inUnit(ms / 1000, 'second');
}

export const formatTime = (time: number): string => new Date(time).toLocaleString();

/** Enough of a revision's id to tell it from the others. */
export const shortId = (revisionId: string): string => revisionId.slice(0, 8);
