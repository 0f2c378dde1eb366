import { fileError } from './errors.ts';

/** Refuses any other encoding, which would otherwise spoil a script's text without a word. */
export function decodeUtf8(file: string, bytes: Uint8Array | undefined): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw fileError({ file }, 'This file is not in the UTF-8 encoding. Save it as UTF-8.');
  }
}
