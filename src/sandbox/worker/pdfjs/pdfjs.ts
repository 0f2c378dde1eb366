import * as pdfjs from 'pdfjs-dist';
import { keepEarlierCalls } from './earlier-calls.ts';

/** The entry of `bundled:pdfjs`, whose exports become `pdfjsLib`. */

export * from 'pdfjs-dist';

type Options = NonNullable<Parameters<typeof pdfjs.getDocument>[0]>;

/** pdf.js asks for a character map only when a font names it. Its own reader needs a document. */
class BundledData {
  async fetch({ kind, filename }: { kind: string; filename: string }): Promise<Uint8Array> {
    if (kind !== 'cMapUrl') throw new Error(`${filename} is not bundled.`);
    return (await fetch(`bundled:cmaps/${filename}`)).bytes();
  }
}

export function getDocument(source: Options | string | URL | BufferSource): pdfjs.PDFDocumentLoadingTask {
  const task = pdfjs.getDocument({ BinaryDataFactory: BundledData, ...toOptions(source), cMapPacked: true });
  // The first to hear of the document, so the script never sees it as it was. A failure is the script's to handle.
  task.promise.then(keepEarlierCalls, () => {});
  return task;
}

/** Version 3 also took the address or the bytes by themselves. */
function toOptions(source: Options | string | URL | BufferSource): Options {
  if (typeof source === 'string' || source instanceof URL) return { url: source };
  return source instanceof ArrayBuffer || ArrayBuffer.isView(source) ? { data: source as Options['data'] } : source;
}
