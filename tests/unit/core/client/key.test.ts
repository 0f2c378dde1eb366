import { expect, test } from 'vitest';
import { formatKey, parseKey } from '../../../../src/core/client/key.ts';
import { isProven, prove, toSigningKey } from '../../../../src/core/client/link.ts';

const key = { firstPort: 31_999, secret: Uint8Array.from({ length: 32 }, (_, index) => index * 8) };

test('a key is read back, also as it is pasted', async () => {
  const text = await formatKey(key);
  expect(text).toMatch(/^smk_[\w-]+$/);
  for (const pasted of [text, ` ${text}\r\n`, `"${text}"`]) expect(await parseKey(pasted)).toEqual(key);
});

test('a key with any one character changed is no key', async () => {
  const text = await formatKey(key);
  for (const [index, character] of [...text].entries())
    expect(
      await parseKey(text.slice(0, index) + (character === 'A' ? 'B' : 'A') + text.slice(index + 1)),
    ).toBeUndefined();
});

test('a proof holds for its own side, port and nonces alone', async () => {
  const signing = await toSigningKey(key.secret);
  const claim = ['command', 20_000, 'a', 'b'];
  const proof = await prove(signing, claim);
  expect(await isProven(signing, claim, proof)).toBe(true);
  for (const [index, other] of ['extension', 20_001, 'c', 'd'].entries())
    expect(await isProven(signing, claim.with(index, other), proof)).toBe(false);
});
