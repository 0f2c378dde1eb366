export const errorCodes = [
  'validation',
  'invalid_file',
  'not_found',
  'unauthorized',
  'forbidden',
  'not_granted',
  'denied',
  'disabled',
  'revision_mismatch',
  'revision_blocked',
  'config_missing',
  'download_failed',
  'network',
  'limit_exceeded',
  'unsendable',
  'unsupported',
  'script_error',
  'page_error',
  'timeout',
  'cancelled',
  'crashed',
  'interrupted',
  'browser_unavailable',
  'internal',
] as const;

export type ErrorCode = (typeof errorCodes)[number];

/** An error as it crosses a boundary. `thrown` describes what a script threw. */
export interface WireError {
  code: ErrorCode;
  message: string;
  thrown?: { name: string; stack: string };
}

/** Programs read the code; the message names the cause and the remedy. */
export class HostError extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

export interface Place {
  file: string;
  line?: number;
}

export function at({ file, line }: Place, message: string): string {
  return `${file}${line === undefined ? '' : `:${line}`}: ${message}`;
}

export function fileError(place: Place, message: string): HostError {
  return new HostError('invalid_file', at(place, message));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function toWire(error: unknown): WireError {
  if (!(error instanceof HostError)) return { code: 'internal', message: messageOf(error) };
  const { code, message, name, stack = '' } = error;
  return code === 'script_error' ? { code, message, thrown: { name, stack } } : { code, message };
}

export function fromWire({ code, message, thrown }: WireError): HostError {
  return Object.assign(new HostError(code, message), thrown);
}
