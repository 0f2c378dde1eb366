import { HostError } from '../../../core/errors.ts';
import type { HttpResponse } from './fetch-hops.ts';

/** One wrong header must not stop an item's updates for good. */
const longestWaitMs = 30 * 24 * 60 * 60_000;

/** A server has refused a download, and said when to come back. */
export class ServerBusy extends HostError {
  readonly retryAt: number;

  constructor(subject: string, status: number, waitMs: number) {
    const retryAt = Date.now() + waitMs;
    const time = new Date(retryAt).toLocaleString();
    super(
      'download_failed',
      `${subject} could not be downloaded: the server answered ${status}. Try again after ${time}.`,
    );
    this.retryAt = retryAt;
  }
}

/** How long a 429 or 503 asks us to wait, if it says. */
export function askedWaitMs({ status, headers }: Pick<HttpResponse, 'status' | 'headers'>): number | undefined {
  if (status !== 429 && status !== 503) return undefined;
  const { 'retry-after': asked = '', date = '' } = Object.fromEntries(headers);
  // A date is by the server's clock, which may differ from ours.
  const waitMs = /^\d+(\.\d+)?$/.test(asked) ? Number(asked) * 1000 : readDate(asked) - (readDate(date) || Date.now());
  return Number.isNaN(waitMs) ? undefined : Math.min(Math.max(waitMs, 0), longestWaitMs);
}

/** `Date.parse` alone makes a date of "-1", and takes one without a zone as local. */
function readDate(text: string): number {
  return text.includes(':') ? Date.parse(/\s\d{4}$/.test(text) ? `${text} GMT` : text) : Number.NaN;
}
