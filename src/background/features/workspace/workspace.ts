import type { Bytes } from '../../../core/digest.ts';
import { HostError } from '../../../core/errors.ts';
import { excerpt } from '../../../core/lines.ts';
import { mimeTypeOf } from '../../../core/mime-type.ts';
import { announce } from '../../platform/announce.ts';
import { createSerial } from '../../platform/serial.ts';

export interface Entry {
  name: string;
  type: 'file' | 'directory';
  size?: number;
}

const rootName = 'workspace';
const maxDepth = 32;
/** A File cannot be read once it has changed on disk, so all but large ones are copied. */
const maxCopiedBytes = 64 * 1024 * 1024;

/** The files that scripts share with each other and with the user, in the origin's private file system. */
export class Workspace {
  /** The browser refuses to delete a file that is being written, or to read one that has just been. */
  readonly #inTurn = createSerial();
  readonly #addInTurn = createSerial();

  async write(path: string, content: string | Blob | ArrayBuffer | Bytes): Promise<{ path: string; size: number }> {
    const isDataUrl = typeof content === 'string' && /^data:[^,\s]{0,200};base64,[\w+/\s]*={0,2}\s*$/.test(content);
    const blob = isDataUrl
      ? await fetch(content).then(
          (response) => response.blob(),
          () => new Blob([content]),
        )
      : new Blob([content]);
    return this.#at(path, true, async (folder, name, clean) => {
      const isNew = !(await folder.getFileHandle(name).catch(() => undefined));
      const file = await folder.getFileHandle(name, { create: true });
      try {
        // The old content stays until the new is whole.
        await blob.stream().pipeTo(await file.createWritable());
      } catch (error) {
        if (isNew) await folder.removeEntry(name);
        throw error;
      }
      announce('workspace');
      return { path: clean, size: blob.size };
    });
  }

  /** Replaces nothing: a name that is taken gets a number. */
  add(path: string, content: Blob): Promise<{ path: string; size: number }> {
    return this.#addInTurn(async () => {
      let free = path;
      for (let twin = 2; await this.has(free); twin++) free = path.replace(/(\.[^./]*)?$/, ` (${twin})$1`);
      return this.write(free, content);
    });
  }

  read(path: string): Promise<{ path: string; data: Blob; size: number; mimeType: string }> {
    return this.#at(path, false, async (folder, name, clean) => {
      const file = await (await folder.getFileHandle(name)).getFile();
      const mimeType = mimeTypeOf(name);
      const data = new Blob([file.size > maxCopiedBytes ? file : await file.arrayBuffer()], { type: mimeType });
      return { path: clean, data, size: file.size, mimeType };
    });
  }

  has(path: string): Promise<boolean> {
    return this.#at(path, false, (folder, name) => folder.getFileHandle(name)).then(Boolean, () => false);
  }

  list(path: string): Promise<Entry[]> {
    return this.#explained(path, async () => {
      const entries: Entry[] = [];
      for await (const handle of (await openFolder(splitPath(path), false)).values()) {
        const { name, kind: type } = handle;
        entries.push(handle.kind === 'file' ? { name, type, size: (await handle.getFile()).size } : { name, type });
      }
      return entries.sort((a, b) => a.name.localeCompare(b.name));
    });
  }

  delete(path: string): Promise<void> {
    return this.#at(path, false, async (folder, name) => {
      await folder.removeEntry(name, { recursive: true });
      announce('workspace');
    });
  }

  #at<T>(
    path: string,
    creates: boolean,
    work: (folder: FileSystemDirectoryHandle, name: string, clean: string) => Promise<T>,
  ): Promise<T> {
    return this.#explained(path, async () => {
      const parts = splitPath(path);
      const name = parts.at(-1);
      if (name === undefined)
        throw new HostError('validation', 'The path is empty. Name a file or folder in the workspace.');
      return work(await openFolder(parts.slice(0, -1), creates), name, parts.join('/'));
    });
  }

  #explained<T>(path: string, work: () => Promise<T>): Promise<T> {
    return this.#inTurn(work).catch((error: unknown) => {
      const quoted = JSON.stringify(excerpt(path, 200));
      switch (error instanceof DOMException && error.name) {
        case 'NotFoundError':
          throw new HostError('not_found', `${quoted} not found in the workspace.`);
        case 'TypeMismatchError':
          throw new HostError(
            'validation',
            `In ${quoted}, a file stands where a folder is needed, or the other way round.`,
          );
        case 'QuotaExceededError':
          throw new HostError('limit_exceeded', `There is no room on the disk for ${quoted}.`);
        default:
          throw error;
      }
    });
  }
}

function splitPath(path: string): string[] {
  const parts = path
    .normalize()
    .split(/[/\\]/)
    .filter((part) => part !== '' && part !== '.');
  if (parts.length <= maxDepth && !parts.some((part) => part === '..' || part.length > 255 || /\p{Cc}/u.test(part)))
    return parts;
  throw new HostError(
    'validation',
    `${JSON.stringify(excerpt(path))} is no path in the workspace. Use up to ${maxDepth} names of up to 255 characters, without "..".`,
  );
}

async function openFolder(names: string[], create: boolean): Promise<FileSystemDirectoryHandle> {
  let folder = await (await navigator.storage.getDirectory()).getDirectoryHandle(rootName, { create: true });
  for (const name of names) folder = await folder.getDirectoryHandle(name, { create });
  return folder;
}
