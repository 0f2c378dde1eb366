import { fileError } from './errors.ts';

/** Refuses any other encoding, which would otherwise spoil a script's text without a word. */
export function decodeUtf8(file: string, bytes: Uint8Array | undefined): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw fileError({ file }, 'This file is not in the UTF-8 encoding. Save it as UTF-8.');
  }
}

/** The text, if it can be stored again byte for byte. */
export function asExactText(bytes: Uint8Array): string | undefined {
  try {
    const text = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
    return text.includes('\0') ? undefined : text;
  } catch {
    return undefined;
  }
}
