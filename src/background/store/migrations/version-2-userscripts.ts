import { Dexie } from 'dexie';
import type { FileEntry } from '../../../core/skill/model.ts';
import { hashFile, hashRevision, libraryPath } from '../../../core/skill/revision.ts';
import { theUser } from '../../../core/skill/source.ts';
import { parseUserscript } from '../../../core/userscript/metadata.ts';
import { asDelivered, codePath, sourceOfVersion } from '../../../core/userscript/revision.ts';
import { addFiles } from '../files.ts';
import type { Database, UserscriptRow } from '../schema.ts';
import type { OldUserscript, OldVersion } from './version-1.ts';

/** Turns a script's versions into revisions, one at a time, and its offer into an update. Gives its new row. */
export async function migrateUserscript(db: Database, old: OldUserscript): Promise<UserscriptRow> {
  const { versionId, offeredVersion, ...script } = old;
  const versions = db.table<OldVersion, string>('userscriptVersions');
  const librarySizes = new Map<string, number>();
  let revisionId = '';
  let lastGiven: OldVersion | undefined;

  for (const id of await versions.where({ userscriptId: script.id }).primaryKeys()) {
    const version = (await versions.get(id)) as OldVersion;
    const added = await addVersion(db, old, version, librarySizes);
    if (id === versionId) revisionId = added;
    // An import that is marked as edited may be the user's own code.
    const isGiven = version.origin === 'import' ? !script.isEdited : version.origin !== 'edit';
    if (isGiven && version.createdAt >= (lastGiven?.createdAt ?? 0)) lastGiven = version;
  }

  const offer = await db.table<{ url: string; code: string }>('offers').get(script.id);
  if (offer && offeredVersion !== undefined) {
    const file = await Dexie.waitFor(hashFile(codePath, new TextEncoder().encode(offer.code)));
    await addFiles(db, [file]);
    const found = { state: 'waiting', version: offeredVersion, url: offer.url, contentId: file.digest } as const;
    await db.updates.put({ ownerId: script.id, found });
  }
  const delivered =
    lastGiven && (await Dexie.waitFor(asDelivered(headerOf(lastGiven) ?? script.metadata, lastGiven.code)));
  return { ...script, revisionId, delivered };
}

async function addVersion(
  db: Database,
  script: OldUserscript,
  { id, code, assets, version, origin, createdAt }: OldVersion,
  librarySizes: Map<string, number>,
): Promise<string> {
  // Hashing is no request of the database's, so the transaction has to be held open for it.
  const { bytes, ...own } = await Dexie.waitFor(hashFile(codePath, new TextEncoder().encode(code)));
  const files: FileEntry[] = [own];
  for (const { url, digest, mimeType } of new Map(assets.map((asset) => [asset.url, asset])).values()) {
    const size = librarySizes.get(digest) ?? (await db.files.get(digest))?.bytes.length ?? 0;
    librarySizes.set(digest, size);
    files.push({ path: libraryPath(url), digest, size, mimeType });
  }
  const revisionId = await Dexie.waitFor(hashRevision(files));
  const isOwnCode = id === script.versionId && script.isEdited;
  await addFiles(db, [{ digest: own.digest, bytes }]);
  await db.revisions.put({ id: revisionId, files, digests: files.map(({ digest }) => digest) });
  await db.history.add({
    ...{ id, revisionId, version, origin, createdAt },
    ownerId: script.id,
    state: 'published',
    source: isOwnCode ? theUser : sourceOfVersion(origin, script.installUrl),
    size: own.size,
  });
  return revisionId;
}

function headerOf({ code }: OldVersion): UserscriptRow['metadata'] | undefined {
  try {
    return parseUserscript(codePath, code).metadata;
  } catch {
    // A header that a later parser refuses must not keep the database shut.
    return undefined;
  }
}
