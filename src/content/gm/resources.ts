import { each, table } from '../runtime/natives.ts';
import type { Script } from '../runtime/script.ts';
import { both, type Facade } from './facade.ts';

export function resourceFacade({ launch, channel }: Script): Facade {
  const blobUrls = table<string>();

  function read(name: string, form: 'text' | 'url'): string | null {
    let found: string | null = null;
    each(launch.resources, (entry) => {
      if (entry.name === name) found = entry[form];
    });
    return found;
  }

  function toUrl(name: string, isBlobUrl?: boolean): string | null {
    const dataUrl = read(name, 'url');
    // `names.map(GM_getResourceURL)` passes an index.
    if (isBlobUrl !== true || !dataUrl) return dataUrl;
    blobUrls[name] ??= channel.ask('blobUrlOf', dataUrl);
    return blobUrls[name] ?? dataUrl;
  }

  return {
    GM_getResourceText: both('getResourceText', (name: string) => read(name, 'text')),
    GM_getResourceURL: both('getResourceUrl', toUrl),
  };
}
