import { base64urlnopad } from '@scure/base';
import { type Bytes, digest } from '../digest.ts';

/** A key is `smk_` and, in base64url, a version, the first port, the secret and a checksum. */
export interface ClientKey {
  firstPort: number;
  secret: Bytes;
}

export const secretLength = 32;

const prefix = 'smk_';
const version = 1;
const headLength = 3;
/** Tells a mistyped key from one whose browser is closed. */
const checksumLength = 4;

export async function formatKey({ firstPort, secret }: ClientKey): Promise<string> {
  const body = Uint8Array.of(version, firstPort >> 8, firstPort & 0xff, ...secret);
  const checksum = (await digest('SHA-256', body)).subarray(0, checksumLength);
  return prefix + base64urlnopad.encode(Uint8Array.of(...body, ...checksum));
}

/** Undefined for anything but a whole key. Space and quotes around it do no harm. */
export async function parseKey(typed: string): Promise<ClientKey | undefined> {
  const [, text] = /^[\s"']*(smk_[\w-]{52})[\s"']*$/.exec(typed) ?? [];
  if (!text) return undefined;
  const bytes = new Uint8Array(base64urlnopad.decode(text.slice(prefix.length)));
  const key = {
    firstPort: new DataView(bytes.buffer).getUint16(1),
    secret: bytes.slice(headLength, headLength + secretLength),
  };
  return (await formatKey(key)) === text ? key : undefined;
}
