import { createTarDecoder } from 'modern-tar';
import { assertArchiveSize, explainDamage, type ListedFile } from '../../core/archive.ts';
import { assertPackageSize } from '../../core/skill/package-files.ts';

/** The files of one skill's `.tar.gz`. A header that goes past the limits is refused before its file is unpacked. */
export function listTarball(archive: Blob): Promise<ListedFile[]> {
  return explainDamage(async () => {
    const entries = archive
      .stream()
      .pipeThrough(new DecompressionStream('gzip'))
      .pipeThrough(createTarDecoder({ strict: true }));
    const files: ListedFile[] = [];
    let count = 0;
    let totalBytes = 0;
    for await (const { header, body } of entries) {
      totalBytes += header.size;
      assertArchiveSize(++count, 0);
      assertPackageSize([totalBytes]);
      const bytes = await new Response(body).bytes();
      const { name: path, size, type } = header;
      if (type !== 'directory') files.push({ path, size, isLink: type !== 'file', read: async () => bytes });
    }
    return files;
  });
}
