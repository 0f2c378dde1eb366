import { expect, test } from 'vitest';
import { mayConnect } from '../../../../src/core/userscript/connect.ts';
import { parseUserscript } from '../../../../src/core/userscript/metadata.ts';
import { fitsRules } from '../../../../src/core/userscript/url-rules.ts';
import { userscript } from '../../../fixtures/sources.ts';

const parse = (...tags) => parseUserscript('a.user.js', userscript('A', '', ...tags));

test.each([
  ['@match http://a.test/*', 'http://a.test:8080/', true],
  ['@match http://a.test:8080/*', 'http://a.test:8080/', true],
  ['@match http://a.test:8080/*', 'http://a.test/', false],
  ['@match https://a.test:443/*', 'https://a.test/', true],
  ['@match http://a.test/x', 'http://a.test/x?q#f', true],
  ['@match http://a.test/x#route', 'http://a.test/x#other', true],
  ['@match http*://a.test/*', 'https://a.test/', true],
  ['@match a.test/*', 'https://a.test/x', true],
  ['@match http://a.test', 'http://a.test/', true],
  ['@match *://*/*', 'file:///a', false],
  ['@match file:///home/*', 'file:///home/a.html', true],
  ['@match *://www.a.tld/*', 'http://www.a.co.uk/', true],
  ['@match *://a.tld/*', 'http://a.evil.com/', false],
  ['@match http://a.test/*', 'http://a.test@evil.test/', false],
  ['@match http://bücher.test/über/*', 'http://bücher.test/über/1', true],
  ['@match http://[::1]/*', 'http://[::1]:3000/', true],
  ['@match http://a.test/* // the shop', 'http://a.test/', true],
  ['@include http://a.test', 'http://a.test/', true],
  ['@include HTTP://A.test/X*', 'http://a.test/xy', true],
  [`@include ${'*a'.repeat(50)}*b`, `http://a.test/${'a'.repeat(5000)}`, false],
])('%s on %s: %s', (tag, url, fits) => {
  expect(fitsRules(parse(tag).metadata.rules, url)).toBe(fits);
});

test.each(['@match ftp://a.test/*', '@match http:///x', '@match nonsense', '@include /(/'])(
  '%s is skipped with a warning',
  (tag) => {
    const { metadata, warnings } = parse(tag, '@match http://a.test/*');
    expect(metadata.rules.include).toHaveLength(1);
    expect(warnings).toEqual([expect.stringMatching(/^a\.user\.js:3: .* not a usable pattern/)]);
  },
);

test.each([
  [[], 'page.test', true],
  [[], 'sub.page.test', false],
  [['cdn.test'], 'a.cdn.test', true],
  [['https://*.CDN.test:8443'], 'cdn.test', true],
  [['cdn.test'], 'evilcdn.test', false],
  [['self'], 'other.test', false],
  [['*'], 'other.test', true],
])('@connect %j reaches %s: %s', (connects, host, isAllowed) => {
  expect(mayConnect(connects, 'http://page.test/', host)).toBe(isAllowed);
});
