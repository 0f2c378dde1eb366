import { HostError } from '../../../core/errors.ts';
import { formatBytes, limits } from '../../../core/limits.ts';
import type { UserscriptMetadata } from '../../../core/userscript/model.ts';
import { download } from '../../platform/download.ts';
import type { Toolbox } from '../../platform/toolbox.ts';
import type { UserscriptRow } from '../../store/database.ts';
import type { TrashStore } from '../../store/trash-store.ts';
import type { UserscriptStore } from '../../store/userscript-store.ts';
import type { Registry } from './registry.ts';

interface UserscriptDeps {
  store: UserscriptStore;
  trash: TrashStore;
  registry: Registry;
  toolbox: Toolbox;
  changed(): void;
}

export interface Preview {
  code: string;
  metadata: UserscriptMetadata;
  warnings: string[];
  installed?: { version: string; url: string };
}

export class Userscripts {
  readonly #deps: UserscriptDeps;
  readonly #byToken = new Map<string, Promise<UserscriptRow | undefined>>();

  constructor(deps: UserscriptDeps) {
    this.#deps = deps;
  }

  list(): Promise<UserscriptRow[]> {
    return this.#deps.store.list();
  }

  /** Gives the same row until something changes, and reads no disk meanwhile. */
  findByToken(token: string): Promise<UserscriptRow | undefined> {
    const cached = this.#byToken.get(token);
    if (cached) return cached;
    const loading = this.#deps.store.findByToken(token);
    const forget = (): boolean => this.#byToken.delete(token);
    this.#byToken.set(token, loading);
    loading.then((found) => found || forget(), forget);
    return loading;
  }

  async preview(url: string): Promise<Preview> {
    let size = 0;
    // The user opened this address, so it is read as the user: private scripts need the cookies.
    const bytes = await download(
      url,
      (signal) => fetch(url, { signal, credentials: 'include', cache: 'no-cache' }),
      (added) => {
        size += added;
        if (size > limits.userscriptBytes) {
          throw new HostError(
            'limit_exceeded',
            `A userscript cannot be larger than ${formatBytes(limits.userscriptBytes)}.`,
          );
        }
      },
    );
    const code = new TextDecoder().decode(bytes);
    const { metadata, warnings } = await this.#parse(url, code);
    const previous = await this.#deps.store.findByIdentity(metadata);
    return {
      code,
      metadata,
      warnings,
      installed: previous && { version: previous.metadata.version, url: previous.installUrl },
    };
  }

  async install(url: string, code: string): Promise<void> {
    const { metadata } = await this.#parse(url, code);
    await this.#apply(this.#deps.store.save(metadata, code, url));
  }

  setEnabled(id: string, enabled: boolean): Promise<void> {
    return this.#apply(this.#deps.store.setEnabled(id, enabled));
  }

  remove(id: string): Promise<void> {
    return this.#apply(this.#deps.store.moveToTrash(id));
  }

  restore(id: string): Promise<void> {
    return this.#apply(this.#deps.trash.restore(id));
  }

  #parse(url: string, text: string): Promise<Pick<Preview, 'metadata' | 'warnings'>> {
    return this.#deps.toolbox('parseUserscript', { path: new URL(url).pathname.split('/').at(-1) ?? '', text });
  }

  /** Pages hear of a change only once the next load will obey it. */
  async #apply(write: Promise<void>): Promise<void> {
    await write;
    this.#byToken.clear();
    await this.#deps.registry.reconcile();
    this.#deps.changed();
  }
}
