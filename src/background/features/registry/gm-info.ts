import { effective } from '../../../core/userscript/effective.ts';
import type { Launch } from '../../../core/userscript/launch.ts';
import type { UserscriptRow } from '../../store/schema.ts';

/** `GM_info`, with the fields that scripts read under either manager's name for them. */
export function toGmInfo(row: UserscriptRow, handlerVersion: string): Launch['info'] {
  const { name, namespace, version, description, author, homepage, icon, assets, ...metadata } = row.metadata;
  const { matches, includes, excludes, excludeMatches, connects, runAt, noframes } = effective(row);
  const script = {
    ...{
      name,
      namespace,
      version,
      description,
      author,
      homepage,
      icon,
      matches,
      includes,
      excludes,
      excludeMatches,
      connects,
      runAt,
      noframes,
    },
    'run-at': runAt,
    grant: metadata.declaredGrants,
    homepageURL: homepage,
    updateURL: metadata.updateUrl,
    downloadURL: metadata.downloadUrl,
    header: metadata.headerText,
    resources: assets.flatMap((asset) => (asset.name === undefined ? [] : { name: asset.name, url: asset.url })),
  };
  const info = {
    script,
    scriptHandler: 'Skillmonkey',
    version: handlerVersion,
    uuid: row.id,
    scriptMetaStr: metadata.headerText,
    scriptWillUpdate: row.settings.checksUpdates,
    injectInto: metadata.world === 'page' ? 'page' : 'content',
    downloadMode: 'browser',
  };
  return info;
}
