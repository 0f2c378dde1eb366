/** Files on disk that hold a download until the browser has copied it. Nothing says when that is. */

const folderName = 'scratch';
const keptForMs = 30 * 60 * 1000;

async function openFolder(): Promise<FileSystemDirectoryHandle> {
  return (await navigator.storage.getDirectory()).getDirectoryHandle(folderName, { create: true });
}

export async function withScratchFile(write: (sink: WritableStream) => Promise<void>): Promise<File> {
  const handle = await (await openFolder()).getFileHandle(crypto.randomUUID(), { create: true });
  const sink = await handle.createWritable();
  await write(sink).catch(async (error: unknown) => {
    await sink.abort().catch(() => {});
    throw error;
  });
  setTimeout(sweepScratchFiles, keptForMs);
  return handle.getFile();
}

/** Also for those of a page that was closed early. One that is still being written cannot be removed. */
export async function sweepScratchFiles(): Promise<void> {
  const folder = await openFolder();
  for await (const handle of folder.values()) {
    const { lastModified } = await (handle as FileSystemFileHandle).getFile();
    if (lastModified + keptForMs <= Date.now()) await folder.removeEntry(handle.name).catch(() => {});
  }
}
