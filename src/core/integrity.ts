import { md5 } from '@noble/hashes/legacy.js';
import { type Bytes, digest, toHex } from './digest.ts';

const strongestFirst = ['SHA-512', 'SHA-384', 'SHA-256', 'SHA-1', 'MD5'] as const;

/**
 * Checks bytes against the hashes in an address's fragment, such as `#md5=…,sha256-…`, in hex or
 * base64. The strongest one decides. Gives the reason for a failure, if there is one.
 */
export async function findIntegrityFault(url: string, bytes: Bytes): Promise<string | undefined> {
  const hashes = new URL(url).hash
    .slice(1)
    .split(/[,;]|%20/)
    .map((part) => /^(md5|sha-?\d+)[=:-](.*)$/i.exec(part))
    .filter((match) => match !== null)
    .map(([, name = '', value = '']) => ({ name: name.toUpperCase().replace(/^SHA-?/, 'SHA-'), value }));
  if (hashes.length === 0) return undefined;

  const algorithm = strongestFirst.find((candidate) => hashes.some(({ name }) => name === candidate));
  if (!algorithm) return `its ${hashes[0]?.name} hash cannot be checked. Use #sha256=…`;

  const actual = algorithm === 'MD5' ? md5(bytes) : await digest(algorithm, bytes);
  const hex = toHex(actual);
  const base64 = plainBase64(btoa(String.fromCharCode(...actual)));
  const fits = hashes.some(({ value }) => value.toLowerCase() === hex || plainBase64(value) === base64);
  return fits ? undefined : `it fails its #${algorithm.replace('-', '').toLowerCase()} integrity hash: it has ${hex}`;
}

function plainBase64(text: string): string {
  return text.replace(/=|%3D/gi, '').replace(/-|%2B/gi, '+').replace(/_|%2F/gi, '/');
}
