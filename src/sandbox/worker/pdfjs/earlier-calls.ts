import type { PDFDocumentProxy } from 'pdfjs-dist';

/** Skills were written for pdf.js 3, which had these methods, and gave objects and arrays where it now gives Maps and Sets. */
export function keepEarlierCalls(pdf: PDFDocumentProxy): void {
  const current: PDFDocumentProxy = Object.getPrototypeOf(pdf);
  const givingMaps = [
    'getDestinations',
    'getFieldObjects',
    'getJSActions',
    'getMarkInfo',
    'getOpenAction',
    'getViewerPreferences',
  ] as const;
  for (const name of givingMaps) {
    const method: () => Promise<unknown> = current[name];
    Object.assign(pdf, { [name]: async () => toPlain(await method.call(pdf)) });
  }

  Object.assign(pdf, {
    destroy: () => pdf.loadingTask.destroy(),
    getPermissions: () => current.getPermissions.call(pdf).then((flags) => flags && [...flags]),

    async getAttachments(): Promise<object | null> {
      const attachments = await current.getAttachments.call(pdf);
      if (!attachments) return null;
      const filled = [...attachments].map(async ([id, file]) => [
        id,
        { ...file, content: await pdf.getAttachmentContent(id) },
      ]);
      return Object.fromEntries(await Promise.all(filled));
    },

    async getMetadata(): Promise<object> {
      const found = await current.getMetadata.call(pdf);
      const info = Object.fromEntries(Object.entries(found.info).map(([key, value]) => [key, toPlain(value)]));
      if (found.metadata) {
        const all = new Map<string, unknown>(found.metadata);
        Object.assign(found.metadata, { getAll: () => toPlain(all), has: (name: string) => all.has(name) });
      }
      return { ...found, info };
    },
  });
}

function toPlain(value: unknown): unknown {
  return value instanceof Map ? Object.fromEntries(value) : value;
}
