import { HostError, messageOf } from '../../core/errors.ts';
import { safeFileName } from '../../core/file-name.ts';
import type { DocumentTools } from './offscreen-clients.ts';
import type { OffscreenDocument } from './offscreen-document.ts';

export interface SaveOptions {
  name: string;
  saveAs: boolean;
  conflictAction: 'uniquify' | 'overwrite' | 'prompt';
}

const pollMs = 100;

/** Saves a Blob in the downloads folder. The offscreen document owns its address, and must stay until it is saved. */
export function saveDownload(
  offscreen: OffscreenDocument,
  tools: DocumentTools,
  blob: Blob,
  { name, ...options }: SaveOptions,
  signal: AbortSignal,
): Promise<void> {
  const folders = name.split(/[/\\]/).filter((part) => !/^[.\s]*$/.test(part));
  const filename = folders.map(safeFileName).join('/') || 'download';

  return offscreen.use(async () => {
    // With a type of its own, the browser would change the name's extension to fit it.
    const url = await tools(
      'createObjectUrl',
      filename.includes('.') ? blob.slice(0, blob.size, 'application/octet-stream') : blob,
    );
    try {
      const id = await chrome.downloads.download({ url, filename, ...options });
      for (;;) {
        const [item] = await chrome.downloads.search({ id });
        if (item?.state === 'complete') return;
        if (item?.state !== 'in_progress') throw new Error(item?.error ?? 'it was removed');
        if (signal.aborted) await chrome.downloads.cancel(id);
        await new Promise((resolve) => setTimeout(resolve, pollMs));
      }
    } catch (error) {
      throw new HostError('download_failed', `"${filename}" could not be saved: ${messageOf(error)}.`);
    } finally {
      await tools('revokeObjectUrl', url);
    }
  });
}
