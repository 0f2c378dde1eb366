export type Bytes = Uint8Array<ArrayBuffer>;

export async function digest(algorithm: 'SHA-1' | 'SHA-256' | 'SHA-384' | 'SHA-512', bytes: Bytes): Promise<Bytes> {
  return new Uint8Array(await crypto.subtle.digest(algorithm, bytes));
}

export function toHex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

export async function sha256(content: Bytes | string): Promise<string> {
  return toHex(await digest('SHA-256', typeof content === 'string' ? new TextEncoder().encode(content) : content));
}
