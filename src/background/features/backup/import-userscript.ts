import type { ImportedUserscript } from '../../../core/backup/model.ts';
import { sha256 } from '../../../core/digest.ts';
import { HostError, messageOf } from '../../../core/errors.ts';
import type { UserscriptRow } from '../../store/database.ts';
import type { NewVersion } from '../../store/userscript-store.ts';
import { type Asset, gatherAssets, withoutBytes } from '../userscripts/assets.ts';
import type { UserscriptDeps } from '../userscripts/deps.ts';
import { editedFileName, readChecked, readHeader } from '../userscripts/read-source.ts';
import { assertJson } from '../values/values.ts';

type ReadVersion = Omit<NewVersion, 'assets'> & { assets: Asset[] };

/** A script that cannot run, as a library is gone or its code is broken, is kept with its values and its problem. */
export async function importUserscript(
  deps: UserscriptDeps,
  { id: _id, versions, values, ...fields }: ImportedUserscript,
): Promise<UserscriptRow> {
  assertJson(values);
  const read = await Promise.all(versions.map(readVersion));
  const current = read.at(-1) as ReadVersion;
  const { metadata } = readHeader(editedFileName, current.code);

  let problem: string | undefined;
  try {
    await readChecked(deps, editedFileName, current.code);
    current.assets = await gatherAssets(deps, metadata, {
      file: editedFileName,
      baseUrl: fields.installUrl,
      atHand: current.assets,
    });
  } catch (error) {
    if (!(error instanceof HostError) || error.code === 'interrupted') throw error;
    problem = messageOf(error);
  }

  return deps.store.save({
    metadata,
    versions: read.map((version) => ({ ...version, assets: withoutBytes(version.assets) })),
    files: read.flatMap(({ assets }) => assets),
    values,
    change: (previous) => ({
      ...fields,
      installUrl: fields.installUrl || (previous?.installUrl ?? ''),
      problem,
      offeredVersion: undefined,
    }),
  });
}

async function readVersion({
  origin,
  createdAt,
  ...version
}: ImportedUserscript['versions'][number]): Promise<ReadVersion> {
  const code = await version.code.text();
  const assets = await Promise.all(
    version.assets.map(async ({ url, mimeType, content }) => {
      const bytes = await content.bytes();
      return { url, mimeType, bytes, digest: await sha256(bytes) };
    }),
  );
  return { code, origin, createdAt, assets, version: readHeader(editedFileName, code).metadata.version };
}
