import { expect } from 'vitest';
import { parseKey } from '../../../src/core/client/key.ts';
import { sha256 } from '../../../src/core/digest.ts';
import { hashRevision } from '../../../src/core/skill/revision.ts';

/** The database as the browser holds it, from one transaction, as JSON. It knows nothing of our schema. */
export async function dumpDatabase(extension) {
  const json = await extension.evaluate(async () => {
    const result = (request) =>
      new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
    const db = await result(indexedDB.open('skillmonkey'));
    const transaction = db.transaction(db.objectStoreNames);
    const tables = Array.from(db.objectStoreNames, async (name) => {
      const store = transaction.objectStore(name);
      const indexes = Array.from(store.indexNames, (index) => store.index(index)).map(
        ({ name, keyPath, unique, multiEntry }) => ({ name, keyPath, unique, multiEntry }),
      );
      return [name, { keyPath: store.keyPath, indexes, rows: await result(store.getAll()) }];
    });
    const dump = { version: db.version, tables: Object.fromEntries(await Promise.all(tables)) };
    db.close();
    return JSON.stringify(dump, (key, value) => {
      if (value instanceof Uint8Array) return { base64: value.toBase64() };
      if (value instanceof CryptoKey) return { cryptoKey: true };
      if (value instanceof Map) return { mapEntries: [...value] };
      if (value instanceof Object && ![Object, Array].includes(value.constructor))
        throw new Error(`JSON would lose "${key}".`);
      return value;
    });
  });
  return JSON.parse(json);
}

/**
 * Puts a dump in the database's place. The browser is to be restarted afterwards. A stored signing key cannot be
 * read, so it is made again from the client's.
 */
export async function replaceDatabase(extension, dump, clientKey) {
  const secret = [...(await parseKey(clientKey)).secret];
  return extension.evaluate(
    async ([json, secret]) => {
      const hmac = { name: 'HMAC', hash: 'SHA-256' };
      const cryptoKey = await crypto.subtle.importKey('raw', Uint8Array.from(secret), hmac, false, ['sign', 'verify']);
      const revive = (_, value) => {
        if (value?.cryptoKey) return cryptoKey;
        if (value?.mapEntries) return new Map(value.mapEntries);
        return value?.base64 === undefined ? value : Uint8Array.fromBase64(value.base64);
      };
      const { version, tables } = JSON.parse(json, revive);
      // Both are queued at once, so that the service worker cannot open a database of its own between them.
      indexedDB.deleteDatabase('skillmonkey');
      const opening = indexedDB.open('skillmonkey', version);
      opening.onupgradeneeded = () => {
        for (const [name, { keyPath, indexes, rows }] of Object.entries(tables)) {
          const store = opening.result.createObjectStore(name, { keyPath });
          for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
          for (const row of rows) store.add(row);
        }
      };
      await new Promise((onsuccess, onerror) => Object.assign(opening, { onsuccess, onerror }));
      opening.result.close();
    },
    [JSON.stringify(dump), secret],
  );
}

/** Nothing is half written: each reference leads somewhere, each row has an owner, and each hash is right. */
export async function expectSoundStore(extension) {
  const { tables } = await dumpDatabase(extension);
  const rows = Object.fromEntries(Object.entries(tables).map(([name, table]) => [name, table.rows]));
  const { revisions, history, files, updates, storedValues, valueClocks, trash } = rows;
  const withTrashed = (kind) => [...rows[`${kind}s`], ...trash.flatMap((item) => (item.kind === kind ? item.row : []))];
  const items = ['skill', 'userscript'].flatMap(withTrashed);
  const setOf = (some, key) => new Set(some.map((row) => row[key]));
  const missing = (wanted, from) => [...wanted].filter((item) => !from.has(item));

  const entries = new Set(history.map(({ ownerId, revisionId }) => ownerId + revisionId));
  const pointers = [...rows.skills, ...rows.userscripts].flatMap(
    ({ id, revisionId, deliveredId = revisionId, drafts = [] }) =>
      [revisionId, deliveredId, ...drafts.map((draft) => draft.revisionId)].map((held) => id + held),
  );
  expect(missing([...pointers, ...items.map(({ id, revisionId }) => id + revisionId)], entries)).toEqual([]);
  expect(setOf(history, 'ownerId')).toEqual(setOf(items, 'id'));
  expect(setOf(history, 'revisionId')).toEqual(setOf(revisions, 'id'));
  expect(missing(setOf(updates, 'ownerId'), setOf(items, 'id'))).toEqual([]);

  const owners = new Set([...items, ...trash].flatMap(({ id }) => [id, `${id} draft`]));
  expect(missing(setOf(storedValues, 'ownerId'), setOf(valueClocks, 'ownerId'))).toEqual([]);
  expect(missing(setOf(valueClocks, 'ownerId'), owners)).toEqual([]);

  const scriptIds = setOf(withTrashed('userscript'), 'id');
  const waiting = updates.flatMap(({ ownerId, found }) => (found && scriptIds.has(ownerId) ? found.contentId : []));
  expect(new Set([...revisions.flatMap(({ digests }) => digests), ...waiting])).toEqual(setOf(files, 'digest'));
  for (const { digest, bytes } of files) expect(await sha256(Buffer.from(bytes.base64, 'base64'))).toBe(digest);
  for (const { id, files } of revisions) expect(await hashRevision(files)).toBe(id);
}

let checks = 0;

/** What must hold after every fault: the store is sound, and a new skill installs and runs. */
export async function expectHealthy(extension, skills) {
  await expectSoundStore(extension);
  const count = ++checks;
  expect(await skills.run('health', `return ${count}`)).toBe(count);
}
