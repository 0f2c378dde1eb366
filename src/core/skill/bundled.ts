/** The libraries that ship with the extension, as `@require bundled:NAME`, and their files among the npm packages. */
export const bundledLibraries: Record<string, string> = {
  papaparse: 'papaparse/papaparse.min.js',
  xlsx: 'xlsx/dist/xlsx.full.min.js',
  mammoth: 'mammoth/mammoth.browser.min.js',
  pdfjs: 'pdfjs-dist/build/pdf.min.js',
  'pdfjs-worker': 'pdfjs-dist/build/pdf.worker.min.js',
  prettier: 'prettier/standalone.js',
  'prettier-babel': 'prettier/plugins/babel.js',
  'prettier-estree': 'prettier/plugins/estree.js',
  readability: '@mozilla/readability/Readability.js',
  turndown: 'turndown/dist/turndown.js',
  'turndown-gfm': 'turndown-plugin-gfm/dist/turndown-plugin-gfm.js',
};

/** Its path in the built extension, if the address names a bundled library. */
export function bundledPath(url: string): string | undefined {
  const [, name = ''] = /^bundled:(.*)$/.exec(url) ?? [];
  return Object.hasOwn(bundledLibraries, name) ? `libraries/${name}.js` : undefined;
}
