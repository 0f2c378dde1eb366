import { findPatches, type ValuePatches } from '../../core/protocol/value-patches.ts';
import type { Questions } from '../bridge.ts';
import { isPrivateTab } from './admission.ts';

let patches: ValuePatches | undefined;

/** See core/protocol/value-patches.ts. */
function readPatches(): ValuePatches {
  try {
    new Function();
    return {};
  } catch (error) {
    return findPatches(String(error));
  }
}

export const answers: Questions = {
  isPrivate: isPrivateTab,
  patchOf(token): ReturnType<Questions['patchOf']> {
    patches ??= readPatches();
    return patches[token] ?? null;
  },
  /** A document has no other way to read a Blob at once. */
  textOf(blob): string {
    const url = URL.createObjectURL(blob);
    try {
      const request = new XMLHttpRequest();
      request.open('GET', url, false);
      request.send();
      return request.responseText;
    } finally {
      URL.revokeObjectURL(url);
    }
  },
  blobUrlOf(dataUrl): string {
    const [type, base64 = ''] = dataUrl.slice('data:'.length).split(';base64,');
    return URL.createObjectURL(new Blob([Uint8Array.fromBase64(base64)], { type }));
  },
  /** The page's Trusted Types do not bind this world. */
  parse: ({ text, type }) => new DOMParser().parseFromString(text, type),
};
