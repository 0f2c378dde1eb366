import type { Plugin } from 'vite';

const loader = 'service-worker-loader.js';

/** With `--load-extension`, a profile keeps the service worker that it first saw under a name, even of an older version. */
export function nameServiceWorker(version: string): Plugin {
  return {
    name: 'name-service-worker',
    enforce: 'post',
    generateBundle: {
      order: 'post',
      handler(_, bundle): void {
        const [manifest, loading] = [bundle['manifest.json'], bundle[loader]];
        if (manifest?.type !== 'asset' || loading?.type !== 'asset') throw new Error(`crxjs made no ${loader}.`);
        const fileName = `service-worker-${version}.js`;
        manifest.source = String(manifest.source).replace(loader, fileName);
        this.emitFile({ type: 'asset', fileName, source: loading.source });
        delete bundle[loader];
      },
    },
  };
}
