import { safeFileName } from '../../core/file-name.ts';

const downloadStartMs = 60_000;

export function saveFile(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href, download: safeFileName(name) }).click();
  setTimeout(() => URL.revokeObjectURL(href), downloadStartMs);
}
