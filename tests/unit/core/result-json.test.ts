import { expect, test } from 'vitest';
import { toJsonText } from '../../../src/core/result-json.ts';

const shared = { a: 1 };
const cycle = { name: 'loop' };
cycle.self = cycle;

test.each([
  [undefined, null],
  [
    { big: 10n ** 20n, when: new Date(0) },
    { big: '100000000000000000000', when: '1970-01-01T00:00:00.000Z' },
  ],
  [
    [new Map([['k', new Set([1])]]), new Float32Array([1.5])],
    [[['k', [1]]], [1.5]],
  ],
  [
    [shared, shared],
    [{ a: 1 }, { a: 1 }],
  ],
  [cycle, { name: 'loop', self: '[circular]' }],
  [{ error: new TypeError('no') }, { error: { name: 'TypeError', message: 'no' } }],
  [
    { blob: new Blob(['hi']), bytes: new Uint8Array([104]) },
    { blob: 'hi', bytes: 'h' },
  ],
])('%o as JSON loses nothing silently', async (result, expected) => {
  expect(JSON.parse(await toJsonText(result, (blob) => blob.text()))).toEqual(expected);
});
