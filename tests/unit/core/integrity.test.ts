import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { findIntegrityFault } from '../../../src/core/integrity.ts';

const bytes = Buffer.from('var n = 1;');
const hash = (algorithm, encoding) => createHash(algorithm).update(bytes).digest(encoding);
const check = (fragment) => findIntegrityFault(`http://cdn.test/a.js#${fragment}`, bytes);

test.each([
  '',
  'section',
  `sha256=${hash('sha256', 'hex')}`,
  `SHA256=${hash('sha256', 'hex').toUpperCase()}`,
  `sha256-${hash('sha256', 'base64')}`,
  `sha384-${hash('sha384', 'base64url')}`,
  `sha512=${encodeURIComponent(hash('sha512', 'base64'))}`,
  `md5=${hash('md5', 'hex')}`,
  `md5=00,sha256=${hash('sha256', 'hex')}`,
])('#%s passes', async (fragment) => {
  expect(await check(fragment)).toBeUndefined();
});

test.each(['sha256=', 'sha256=00', `sha1=${hash('sha1', 'hex')},sha256=00`, 'sha224=00'])(
  '#%s fails',
  async (fragment) => {
    expect(await check(fragment)).toMatch(/hash/);
  },
);
