import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bin } from '../../../package.json';
import { indexPath } from '../../../src/core/space/discovery-index.ts';
import { writeFolder } from '../../fixtures/folders.ts';
import { skillMd } from '../../fixtures/sources.ts';

const skills = (names, text = '') =>
  writeFolder(Object.fromEntries(names.map((name) => [`${name}/SKILL.md`, `${skillMd(name)}\n${text}`])));

function createSite() {
  const out = writeFolder({});
  const entries = () => JSON.parse(readFileSync(join(out, indexPath), 'utf8')).skills;
  return {
    publish: (...args) =>
      spawnSync(process.execPath, [bin.skillmonkey, 'publish', '--out', out, ...args], { encoding: 'utf8' }),
    entries,
    names: () => entries().map(({ name }) => name),
    files: (ending = '') =>
      readdirSync(out, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile() && entry.name.endsWith(ending))
        .map(({ parentPath, name }) => [join(parentPath, name), readFileSync(join(parentPath, name), 'base64')]),
  };
}

test('skills that are gone from the folder stay, and are named apart from the usual lines', () => {
  const site = createSite();
  expect(site.publish(skills(['a', 'b', 'c'])).stderr).not.toContain('still published');
  expect(site.publish(skills(['b']))).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^unchanged b\/\w+\.zip\n$/),
    stderr: expect.stringMatching(/still published: a, c\. --withdraw/),
  });
  expect(site.names()).toEqual(['a', 'b', 'c']);
});

test('a skill is withdrawn by either of its names, with or without paths, and its archives stay', () => {
  const site = createSite();
  site.publish(skills(['Team Tool', 'b', 'c']));
  const archives = site.files('.zip');

  expect(site.publish('--withdraw', 'b', skills(['c']))).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^unchanged c\/.*\nwithdrawn b\n$/),
    stderr: expect.stringContaining('still published: team-tool.'),
  });
  expect(site.names()).toEqual(['c', 'team-tool']);
  expect(site.publish('--withdraw', 'Team Tool', '--withdraw', 'team-tool', '--withdraw', 'c')).toMatchObject({
    status: 0,
    stdout: 'withdrawn team-tool\nwithdrawn c\n',
  });
  expect(site.names()).toEqual([]);
  expect(site.files('.zip')).toEqual(archives);
});

test('a command that is refused changes nothing', () => {
  const site = createSite();
  const expectRefusal = (args, message) => {
    const before = site.files();
    expect(site.publish(...args)).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining(message) });
    expect(site.files()).toEqual(before);
  };
  expectRefusal(['--withdraw', 'a'], 'Nothing is published there.');
  site.publish(skills(['a', 'b']));
  expectRefusal([], 'Give a path to publish, or --withdraw');
  expectRefusal([skills(['new']), '--withdraw', 'a', '--withdraw', 'x'], '"x" to withdraw. Published there: a, b.');
  expectRefusal([skills(['a'], 'Changed.'), '--withdraw', 'a'], 'both published and withdrawn');
});

test('a skill that comes back has all of its history', () => {
  const site = createSite();
  const release = (text) => {
    expect(site.publish(skills(['a'], text)).stdout).toMatch(/^published a\//);
    const [{ url, digest }] = site.entries();
    return { url, digest };
  };
  const earlier = [release('One.'), release('Two.')];
  const listed = site.entries();

  site.publish('--withdraw', 'a');
  release('Two.');
  expect(site.entries()).toEqual(listed);

  earlier.push(release('Three.'));
  site.publish('--withdraw', 'a');
  site.publish(skills(['b']));
  site.publish('--withdraw', 'b');
  release('Four.');
  expect(site.entries()).toMatchObject([{ name: 'a', history: earlier }]);
});
