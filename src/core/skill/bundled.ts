/** The libraries that ship with the extension, as `@require bundled:NAME`. The build knows where each comes from. */
export const bundledNames = [
  'papaparse',
  'xlsx',
  'mammoth',
  'pdfjs',
  'pdfjs-worker',
  'prettier',
  'prettier-babel',
  'prettier-estree',
  'readability',
  'turndown',
  'turndown-gfm',
] as const;

export type BundledName = (typeof bundledNames)[number];

/** Its path in the built extension, if the address names a bundled library. */
export function bundledPath(url: string): string | undefined {
  const name = bundledNames.find((name) => url === `bundled:${name}`);
  return name && `libraries/${name}.js`;
}

/** The same for a file that a library loads only once it needs it: a character map of pdf.js. */
export function bundledDataPath(url: string): string | undefined {
  const [, path] = /^bundled:(cmaps\/[\w-]+\.bcmap)$/.exec(url) ?? [];
  return path && `libraries/${path}`;
}
