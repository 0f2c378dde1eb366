import { domainToASCII, pathToFileURL } from 'node:url';
import { getPublicSuffix } from 'tldts-icann';
import type { Plugin } from 'vite';
import { suffixesPath } from '../src/core/pages.ts';

/** The suffixes of several labels that registries hand out, such as `co.uk` and `*.np`, each between spaces. */
export async function listPublicSuffixes(): Promise<string> {
  const { default: rules }: { default: string[] } = await import(pathToFileURL('node_modules/psl/data/rules.js').href);
  // One package has the list, and the other knows which of its entries are a company's, as `github.io` is.
  const isRegistrys = (suffix: string): boolean => getPublicSuffix(`name.${suffix}`) === suffix;
  const samples = rules.filter((rule) => /^[^!].*\./.test(rule)).map((rule) => domainToASCII(rule.replace('*', '_')));
  return ` ${samples.filter(isRegistrys).join(' ').replaceAll('_', '*')} `;
}

/** Writes them as a file of their own, so that only a `.tld` rule pays for them. */
export function publicSuffixes(): Plugin {
  return {
    name: 'public-suffixes',
    async generateBundle(): Promise<void> {
      this.emitFile({ type: 'asset', fileName: suffixesPath, source: await listPublicSuffixes() });
    },
  };
}
