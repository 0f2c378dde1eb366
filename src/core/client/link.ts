import { base64 } from '@scure/base';
import type { Bytes } from '../digest.ts';
import * as z from '../zod.ts';

/**
 * Each `skillmonkey mcp` listens on the lowest free one of its key's ports, and the extension dials them:
 * extension `{nonce}`, command `{nonce, proof}`, extension `{proof}` or `{refused}`. Then the command calls.
 */
export const linkHost = '127.0.0.1';
export const linkPortCount = 32;
export const handshakeMs = 5000;

/** The close code of a link whose key has been revoked. */
export const revokedCode = 4401;

export const greetingSchema = z.object({
  nonce: z.optional(z.string().check(z.maxLength(64))),
  proof: z.optional(z.base64().check(z.maxLength(64))),
  refused: z.optional(z.boolean()),
});

export type Greeting = z.infer<typeof greetingSchema>;

export type SigningKey = Awaited<ReturnType<typeof crypto.subtle.importKey>>;

/** Who proves it, and on which port, is signed too, so that a proof can be neither mirrored nor passed on. */
export type Claim = [side: 'command' | 'extension', port: number, extensionNonce: string, commandNonce: string];

/** The secret cannot be read back out of it. */
export function toSigningKey(secret: Bytes): Promise<SigningKey> {
  return crypto.subtle.importKey('raw', secret, { name: 'HMAC', hash: 'SHA-256' }, false, ['sign', 'verify']);
}

export async function prove(key: SigningKey, claim: Claim): Promise<string> {
  return base64.encode(new Uint8Array(await crypto.subtle.sign('HMAC', key, bytesOf(claim))));
}

export function isProven(key: SigningKey, claim: Claim, proof = ''): Promise<boolean> {
  return crypto.subtle.verify('HMAC', key, new Uint8Array(base64.decode(proof)), bytesOf(claim));
}

export function portsFrom(firstPort: number): number[] {
  return Array.from({ length: linkPortCount }, (_, offset) => firstPort + offset);
}

function bytesOf(claim: Claim): Bytes {
  return new TextEncoder().encode(JSON.stringify(claim));
}
