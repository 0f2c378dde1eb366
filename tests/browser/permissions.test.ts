import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test } from 'vitest';
import { reloadExtension } from '../../src/cli/browser/launch.ts';
import { writeFolder } from '../fixtures/folders.ts';
import { startExtension, useExtension, useFolder } from './support/extension.ts';
import { permissionUses } from './support/permission-uses.ts';

const manifest = JSON.parse(readFileSync('dist/extension/manifest.json', 'utf8'));
const uses = Object.entries(permissionUses).map(([permission, use]) => ({ permission, ...use }));

const manifestWithout = (permission) => ({
  ...manifest,
  permissions: manifest.permissions.filter((name) => name !== permission),
  host_permissions: manifest.host_permissions.filter((name) => name !== permission),
});

function documentedPermissions() {
  const section = readFileSync('docs/security.md', 'utf8').split('\n## Permissions\n')[1].split('\n## ')[0];
  const firstColumn = section.match(/^\|[^|]*/gm).join('');
  return Array.from(firstColumn.matchAll(/`(.+?)`|All sites/g), ([, name]) => name ?? '<all_urls>');
}

describe('the built extension', () => {
  const extension = useExtension();
  afterEach(() => extension.closePages());

  test('holds exactly the documented permissions, can ask for no more, and has a use below for each', async () => {
    const { permissions, origins } = await extension.evaluate(() => chrome.permissions.getAll());
    const held = [...permissions, ...origins].sort();
    expect(documentedPermissions().sort()).toEqual(held);
    expect(Object.keys(permissionUses).sort()).toEqual(held);
    // The browser leaves out a name that it does not know.
    expect([...manifest.permissions, ...manifest.host_permissions].sort()).toEqual(held);
    expect(Object.keys(manifest).filter((key) => key.startsWith('optional_'))).toEqual([]);
  });

  test.each(uses)('uses $permission', async ({ works }) => {
    expect(await works(extension)).toBe(true);
  });
});

describe('the API that a use needs', { tags: ['soak'] }, () => {
  const unlocking = uses.filter(({ api }) => api);
  // Our service worker would not start without some of them, so an empty one stands in.
  const extensionDir = useFolder();
  function writeBareExtension(lacking) {
    const { name, version, manifest_version, permissions, host_permissions } = manifestWithout(lacking);
    const bare = {
      name,
      version,
      manifest_version,
      permissions,
      host_permissions,
      background: { service_worker: 'empty.js' },
    };
    writeFileSync(join(extensionDir, 'manifest.json'), JSON.stringify(bare));
    writeFileSync(join(extensionDir, 'empty.js'), '');
  }
  writeBareExtension(undefined);
  const extension = useExtension({ extensionDir });

  test.each(unlocking)('is the only one missing without $permission', async ({ permission, api }) => {
    writeBareExtension(permission);
    await reloadExtension(extension.context, extension.id);
    const apis = unlocking.map(({ api }) => api);
    expect(await extension.evaluate((apis) => apis.filter((api) => !chrome[api]), apis)).toEqual([api]);
  });
});

test.each(uses.filter(({ api }) => !api))('without $permission, its feature fails', async ({ permission, works }) => {
  const extensionDir = writeFolder({ 'manifest.json': JSON.stringify(manifestWithout(permission)) });
  cpSync('dist/extension', extensionDir, { recursive: true, force: false });
  expect(await works(await startExtension({ extensionDir }))).toBe(false);
});
