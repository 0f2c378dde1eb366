import { randomUUID } from 'node:crypto';
import { lstat, mkdir, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { HostError } from '../../core/errors.ts';
import { formatBytes, limits } from '../../core/limits.ts';
import { realPathOf } from '../extension-folder.ts';

/** The one folder of this computer that an agent can reach. */
export class Folder {
  readonly root: string;

  private constructor(root: string) {
    this.root = root;
  }

  static async open(given: string): Promise<Folder> {
    const root = await realPathOf(given);
    if (!given || !(await stat(root).catch(() => undefined))?.isDirectory())
      throw new Error(`--files: "${given}" is no folder.`);
    return new Folder(root);
  }

  async list(path: string): Promise<{ name: string; type: 'file' | 'directory' }[]> {
    const entries = await readdir(await this.#locate(path), { withFileTypes: true }).catch(explain(path));
    return entries.map((entry) => ({ name: entry.name, type: entry.isDirectory() ? 'directory' : 'file' }));
  }

  async read(path: string): Promise<Buffer> {
    const file = await this.#locate(path);
    const facts = await stat(file).catch(explain(path));
    if (!facts.isFile()) throw new HostError('validation', `${path} is no file.`);
    if (facts.size > limits.copiedFileBytes)
      throw new HostError('limit_exceeded', `${path} is larger than ${formatBytes(limits.copiedFileBytes)}.`);
    return readFile(file).catch(explain(path));
  }

  async assertFree(path: string): Promise<void> {
    if (await lstat(await this.#locate(path)).catch(() => undefined))
      throw new HostError('validation', `${path} is in the folder already. Give another path, or overwrite: true.`);
  }

  /** Whole or not at all, and never through a link. Gives its full path. */
  async write(path: string, bytes: Buffer): Promise<string> {
    const file = await this.#locate(path);
    if (file === this.root) throw new HostError('validation', 'Give the path of a file.');
    const part = join(dirname(file), `.${randomUUID()}.part`);
    await mkdir(dirname(file), { recursive: true }).catch(explain(path));
    try {
      await writeFile(part, bytes);
      await rename(part, file).catch(explain(path));
    } finally {
      await rm(part, { force: true });
    }
    return file;
  }

  /** A link counts as where it leads. */
  async #locate(path: string): Promise<string> {
    const real = await realPathOf(resolve(this.root, path.replaceAll('\\', '/'))).catch(explain(path));
    const way = relative(this.root, real);
    if (way.split(sep)[0] === '..' || isAbsolute(way))
      throw new HostError('denied', `${path} is outside ${this.root}, the folder of --files.`);
    return real;
  }
}

function explain(path: string): (error: NodeJS.ErrnoException) => never {
  return ({ code }) => {
    throw code === 'ENOENT'
      ? new HostError('not_found', `${path} not found in the folder.`)
      : new HostError('validation', `${path} cannot be used: ${code}.`);
  };
}
