import type { VersionOrigin } from '../../../core/userscript/model.ts';
import type { UserscriptRow, UserscriptVersionRow } from '../../store/database.ts';
import { nameTaken, type Save } from '../../store/userscript-store.ts';
import { gatherAssets, withoutBytes } from './assets.ts';
import type { UserscriptDeps } from './deps.ts';
import { editedFileName, fileNameIn, readChecked } from './read-source.ts';

interface Commit extends Pick<Save, 'id' | 'change'> {
  code: string;
  origin: VersionOrigin;
  url: string;
  /** Its libraries and resources are used again, where the code still names them. */
  basedOn?: UserscriptVersionRow;
  mustBeNew?: boolean;
}

/** Checks and downloads first, then stores a new version in one transaction. */
export async function commit(
  deps: UserscriptDeps,
  { id, code, origin, url, basedOn, mustBeNew, change }: Commit,
): Promise<UserscriptRow> {
  const file = origin === 'edit' ? editedFileName : fileNameIn(url);
  const { metadata } = await readChecked(deps, file, code);
  const atHand = await Promise.all(
    (basedOn?.assets ?? []).map(async (asset) => ({ ...asset, bytes: await deps.readFile(asset.digest) })),
  );
  const assets = await gatherAssets(deps, metadata, { file, baseUrl: url, atHand });

  const row = await deps.store.save({
    id,
    metadata,
    versions: [{ code, version: metadata.version, origin, createdAt: Date.now(), assets: withoutBytes(assets) }],
    files: assets,
    change(previous): Partial<UserscriptRow> {
      if (previous && mustBeNew) throw nameTaken(metadata);
      return change(previous);
    },
  });
  await deps.changed();
  return row;
}

export function installFrom(deps: UserscriptDeps, url: string, code: string): Promise<UserscriptRow> {
  return commit(deps, {
    code,
    url,
    origin: 'install',
    change: () => ({ installUrl: url, isEdited: false, offeredVersion: undefined }),
  });
}

export async function saveEdit(deps: UserscriptDeps, id: string | undefined, code: string): Promise<UserscriptRow> {
  if (id === undefined)
    return commit(deps, { code, url: '', origin: 'edit', mustBeNew: true, change: () => ({ isEdited: true }) });
  const { installUrl, versionId } = await deps.store.get(id);
  const basedOn = await deps.store.getVersion(versionId);
  return commit(deps, {
    id,
    code,
    url: installUrl,
    origin: 'edit',
    basedOn,
    change: () => (code === basedOn.code ? {} : { isEdited: true }),
  });
}

/** Counts as an edit, so that the next update check does not undo it. */
export async function restoreVersion(deps: UserscriptDeps, versionId: string): Promise<void> {
  const basedOn = await deps.store.getVersion(versionId);
  const { id, installUrl } = await deps.store.get(basedOn.userscriptId);
  await commit(deps, {
    id,
    code: basedOn.code,
    url: installUrl,
    origin: 'edit',
    basedOn,
    change: () => ({ isEdited: true }),
  });
}
