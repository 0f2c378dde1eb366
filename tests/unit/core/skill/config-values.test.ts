import { expect, test } from 'vitest';
import { maskSecrets } from '../../../../src/core/skill/config-values.ts';

const key = 'sk-live/A B+"cd1234567890==';

test.each([
  [`a ${key} b`, 'a •••• b'],
  [JSON.stringify({ key }), '{"key":"••••"}'],
  [`?k=${encodeURIComponent(key)}&`, '?k=••••&'],
  [`?${new URLSearchParams({ key })}`, '?key=••••'],
  [`cut ${key.slice(0, 10)}…`, 'cut ••••…'],
  ['pin 1234, but not sk-live or 123', 'pin ••••, but not sk-live or 123'],
])('%s is masked', (text, expected) => expect(maskSecrets(text, { key, pin: 1234, on: true })).toBe(expected));
