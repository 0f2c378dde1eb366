import { expect, test } from 'vitest';
import { gainsNothing, gainsOf } from '../../../../src/core/userscript/gains.ts';
import { parseUserscript } from '../../../../src/core/userscript/metadata.ts';
import { userscript } from '../../../fixtures/sources.ts';

const url = 'https://scripts.test/a.user.js';
const tags = ['@grant CAT.agent.skills', '@require https://cdn.test/1.js', '@noframes'];
const located = (code) => ({ metadata: parseUserscript('a', code).metadata, url });
const gains = (code) => gainsOf(located(userscript('A', '', ...tags)), located(code));

test.each([
  [
    'a library from a new host',
    userscript('A', '', ...tags, '@require https://new.test/2.js'),
    { libraryHosts: ['new.test'] },
  ],
  [
    'a resource from a new host',
    userscript('A', '', ...tags, '@resource a //new.test/a'),
    { libraryHosts: ['new.test'] },
  ],
  ['unsafeWindow in a comment', userscript('A', '// unsafeWindow', ...tags), { changes: ['leaves-isolation'] }],
  ['another name', userscript('B', '', ...tags), { changes: ['renamed'] }],
  ['another namespace', userscript('A', '', ...tags, '@namespace other'), { changes: ['renamed'] }],
  ['no @noframes', userscript('A', '', ...tags.slice(0, 2)), { changes: ['enters-frames'] }],
  ['an antifeature', userscript('A', '', ...tags, '@antifeature tracking'), { changes: ['antifeature'] }],
  [
    'updates from elsewhere',
    userscript('A', '', ...tags, '@downloadURL https://new.test/a.user.js'),
    { updateHosts: ['new.test'] },
  ],
])('an update with %s needs a review', (_, code, gained) => {
  expect(gains(code)).toMatchObject(gained);
  expect(gainsNothing(gains(code))).toBe(false);
});

test.each([
  ['another library from the same host', '@require https://cdn.test/2.js'],
  ['updates from its own host', '@updateURL a.meta.js'],
  ['a grant that does nothing', '@grant GM_madeUp'],
])('one with %s does not', (_, tag) => {
  expect(gainsNothing(gains(userscript('A', '', ...tags, tag)))).toBe(true);
});

test('an update gains what it adds, and the sites that it stops excluding', () => {
  const withTags = (...own) => located(userscript('A', '', '@match http://a.test/*', ...own));
  const before = withTags('@match http://old.test/*', '@exclude *bank*', '@grant GM.getValue');
  const after = withTags('@include *', '@grant GM_getValue', '@grant GM_cookie', '@connect b.test');
  expect(gainsOf(before, after)).toMatchObject({ grants: ['GM_cookie'], sites: ['*', '*bank*'], connects: ['b.test'] });
});
