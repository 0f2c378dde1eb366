import { expect, test } from 'vitest';
import { indexSchemaUrl, readDiscoveryIndex } from '../../../../src/core/space/discovery-index.ts';
import { readSubscription } from '../../../../src/core/space/subscription.ts';

const read = (text) => readDiscoveryIndex('index.json', Buffer.from(text));
const entry = { name: 'a', type: 'archive', description: 'd', url: 'a.zip', digest: `sha256:${'a'.repeat(64)}` };
const indexOf = (...skills) => JSON.stringify({ $schema: indexSchemaUrl, skills }, undefined, 2);

test('an index with a BOM and CRLF is the same as a clean one', () => {
  expect(read(`\uFEFF${indexOf(entry).replaceAll('\n', '\r\n')}`)).toEqual({
    entries: [{ ...entry, history: [] }],
    unread: [],
    otherFields: {},
    problems: [],
  });
});

test('an unknown type is skipped, and a faulty entry is named', () => {
  expect(read(indexOf({ type: 'future' }, { ...entry, digest: 'md5:0' }, null, entry))).toMatchObject({
    entries: [entry],
    problems: ['Entry 2 of the index has no valid "digest".', 'Entry 3 of the index has no valid "name".'],
  });
});

test.each([
  ['<!doctype html>', 'web page'],
  ['{"skills": []}', 'no digests'],
  ['{"$schema": "other", "skills": []}', '"$schema" is other'],
  ['<<<<<<< HEAD', 'Unexpected token'],
  ['null', 'no index'],
])('%s is refused with its cause', (text, cause) => {
  expect(() => read(text)).toThrow(cause);
});

test.each([
  ['https://a.test/team', 'https://a.test/team/.well-known/agent-skills/index.json'],
  [' https://a.test/i.json?ref=1 ', 'https://a.test/i.json?ref=1'],
  ['https://github.com/o/r.git', 'https://raw.githubusercontent.com/o/r/HEAD/.well-known/agent-skills/index.json'],
  ['https://github.com/o/r/blob/main/index.json', 'https://raw.githubusercontent.com/o/r/main/index.json'],
  ['https://git.test/o/r/-/tree/main/', 'https://git.test/o/r/-/raw/main/.well-known/agent-skills/index.json'],
])('the index of %s is looked for at %s', (url, first) => {
  expect(readSubscription({ name: 'a', url, header: '' }).urls[0].href).toBe(first);
});

test.each([
  ['X-Token: a:b', ['X-Token', 'a:b']],
  ['Basic YQ==', ['Authorization', 'Basic YQ==']],
  [' token\n', ['Authorization', 'Bearer token']],
])('the header %j is %j', (header, expected) => {
  expect(readSubscription({ name: 'a', url: 'https://a.test', header }).header).toEqual(expected);
});
