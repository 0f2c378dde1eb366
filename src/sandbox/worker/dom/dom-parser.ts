import type { Extras } from '../../../core/protocol/worker.ts';
import { loadExtra } from '../load-extra.ts';

type Xml = typeof import('./xml.ts');
type Html = typeof import('./html.ts');

const xmlTypes = ['text/xml', 'application/xml', 'application/xhtml+xml', 'image/svg+xml'];

/** Workers have no DOMParser or XMLSerializer. */
export function provideDomParser({ xmlParser, htmlParser }: Extras): void {
  if (!xmlParser || !htmlParser) return;
  let xml: Xml | undefined;
  let html: Html | undefined;

  class DOMParser {
    parseFromString(text: unknown, type: string): object {
      if (type === 'text/html') {
        html ??= loadExtra<Html>(htmlParser as string);
        return html.parse(String(text));
      }
      if (!xmlTypes.includes(type))
        throw new TypeError(`DOMParser takes text/html or ${xmlTypes.join(', ')}, not ${type}.`);
      xml ??= loadExtra<Xml>(xmlParser as string);
      return xml.parse(String(text), type);
    }
  }

  class XMLSerializer {
    /** The nodes of both parsers give their markup as their string. */
    serializeToString(node: object): string {
      return String(node);
    }
  }

  Object.assign(self, { DOMParser, XMLSerializer });
}
