import { expect, test } from 'vitest';
import { maskSecrets } from '../../../../src/core/skill/mask-secrets.ts';

const key = 'sk-live/A B+"cd1234567890==';

test.each([
  [`a ${key} b`, 'a •••• b'],
  [JSON.stringify({ key }), '{"key":"••••"}'],
  [`?k=${encodeURIComponent(key)}&`, '?k=••••&'],
  [`?${new URLSearchParams({ key })}`, '?key=••••'],
  [`cut ${key.slice(0, 10)}…`, 'cut ••••…'],
  ['pin 1234, but not sk-live or 123', 'pin ••••, but not sk-live or 123'],
])('%s is masked', (text, expected) => expect(maskSecrets(text, { key, pin: 1234, on: true })).toBe(expected));

const hook = 'https://hooks.example.com/services/T0417/B9921/x7Kq2mPz';
const bearer = 'Bearer 9fK2mQ7xLp04ZtRw81';
const pem = '-----BEGIN PRIVATE KEY-----\nQk7fLm20ZxPw9\nRt5Yh1\n-----END PRIVATE KEY-----';
const stack = 'Error: no\n    at check (main:154:7)\n    at main:3:154';

test.each([
  [hook, 'GET https://example.org/ and https://hooks.example.com/services/other'],
  [hook, 'see https://hooks.example.com/services/'],
  [hook, `?next=${encodeURIComponent('https://hooks.example.com/help')}`],
  ['https://api.example.com', 'https://api.example.org and https://apple.test'],
  ['postgres://admin:hunter22@db.test/main', 'postgres://admin:other@db.test/main'],
  [bearer, 'Send a Bearer token, such as "Bearer 9abc"'],
  [pem, JSON.stringify('-----BEGIN CERTIFICATE-----\nabc, -----BEGIN PRIVATE KEY-----\nxyz')],
  ['eyJhbGciOiJIUzI1NiJ9.Zm9vYmFy.c2ln', 'eyJhbGciOiJIUzI1NiJ9.b3RoZXI.c2ln'],
  ['sk_live_4eC39HqLyjWD', 'Keys start with sk_live_, as in sk_live_example'],
  ['{"type":"account","key":"k9"}', '{"type":"click"}'],
  ['password123', 'Wrong password'],
  ['correct horse battery', 'the correct answer'],
  [154, '1540 2154 3.154 154.5 a154 154ms'],
  [154, stack],
  [154, JSON.stringify({ stack })],
  [154, 'scripts/main.js:154: Unexpected token'],
  [17000000, 'at 1700000012345'],
  ['密码本', encodeURIComponent('密度')],
  ['cat', 'concatenate the catalogue'],
])('the secret %j leaves %j alone', (secret, text) => expect(maskSecrets(text, { secret })).toBe(text));

test.each([
  [hook, `POST ${hook} failed`, 'POST •••• failed'],
  [hook, `?to=${encodeURIComponent(hook)}&a`, '?to=••••&a'],
  [hook, `${hook.slice(0, 40)}…`, '••••…'],
  [hook, new URL(hook).pathname, '/services/••••'],
  ['https://x8f3k2j9d.example.net/in', 'https://x8f3k2j9d.exa…', '••••…'],
  ['postgres://admin:hunter22@db.test/main', 'postgres://admin:hunter…', '••••…'],
  [bearer, `"${bearer.slice(0, 10)}"... is not valid JSON`, '"••••"... is not valid JSON'],
  [bearer, `token=${bearer.slice(7)}`, 'token=••••'],
  [pem, JSON.stringify({ pem }), '{"pem":"••••"}'],
  [pem, JSON.stringify(JSON.stringify([pem])), '"[\\"••••\\"]"'],
  [pem, pem.slice(0, 36), '••••'],
  ['password123', 'mypassword123x', 'my••••x'],
  ['Z1234567Z9', 'Z1234567Z1234567Z9', '••••'],
  [154, '{"pin":154,"all":[1,154]}', '{"pin":••••,"all":[1,••••]}'],
  [154, 'pin 154. pin_154 密码是154', 'pin ••••. pin_•••• 密码是••••'],
  [154, JSON.stringify('pin\n154'), '"pin\\n••••"'],
  [154, encodeURIComponent('pin 154'), 'pin%20••••'],
  [154, 'user:154:7', 'user:••••:7'],
  [154, 'Error: 154\n    at main:154:7', 'Error: ••••\n    at main:154:7'],
  [17000000, '/bot17000000/', '/bot••••/'],
  ['cat', 'a cat', 'a ••••'],
  ['a1b2', '1.a1b2.3', '1.••••.3'],
])('the secret %j is masked in %j', (secret, text, expected) => expect(maskSecrets(text, { secret })).toBe(expected));

test('secrets that overlap are both masked', () => {
  expect(maskSecrets('AAAA1111BBBB2222CCCC', { a: 'AAAA1111BBBB', b: 'BBBB2222CCCC' })).toBe('••••');
});

// Comparing again at every place would take hours.
test('text that repeats itself is masked in one pass', () => {
  expect(maskSecrets('A'.repeat(1e6), { secret: `${'A'.repeat(5e5)}B` })).toBe('••••');
  const frames = '    at a:1'.repeat(5e4);
  expect(maskSecrets(frames, { secret: 1 })).toBe(frames.replaceAll('1', '••••'));
});
