import { type McpServer, type ResourceLink, ResourceTemplate } from '@modelcontextprotocol/server';
import { HostError } from '../../core/errors.ts';
import { withinLimit } from './envelope.ts';

export const linkPrefix = 'skillmonkey://results/';

const leastLinkedLength = 32 * 1024;
const mostKeptBytes = 256 * 1024 * 1024;

/** Large binary data of results, which a reply links to. The latest is kept for as long as the command runs. */
export class ResultLinks {
  readonly #kept = new Map<string, { bytes: Buffer; mimeType: string }>();
  #keptBytes = 0;

  /** Puts a link in place of each large `data:` URL. */
  takeFrom(given: unknown): { result: unknown; content: ResourceLink[] } {
    const content: ResourceLink[] = [];
    const toLink = (_key: string, value: unknown): unknown => {
      const [start, type] =
        (typeof value === 'string' &&
          value.length >= leastLinkedLength &&
          /^data:([^,;]*)[^,]{0,100};base64,/.exec(value)) ||
        [];
      if (!start) return value;
      const name = crypto.randomUUID();
      const [uri, mimeType] = [linkPrefix + name, type || 'application/octet-stream'];
      const bytes = Buffer.from(String(value).slice(start.length), 'base64');
      this.#keep(uri, { bytes, mimeType });
      content.push({ type: 'resource_link', uri, name, mimeType, size: bytes.length });
      return uri;
    };
    return { result: given === undefined ? given : JSON.parse(JSON.stringify(given, toLink)), content };
  }

  read(uri: string): { bytes: Buffer; mimeType: string } {
    const kept = this.#kept.get(uri);
    if (!kept) throw new HostError('not_found', 'That result is no longer kept. Run the script again.');
    return kept;
  }

  serve(server: McpServer): void {
    server.registerResource(
      'result',
      new ResourceTemplate(`${linkPrefix}{id}`, { list: undefined }),
      {},
      ({ href: uri }) => {
        const { bytes, mimeType } = this.read(uri);
        return withinLimit({ contents: [{ uri, mimeType, blob: bytes.toString('base64') }] });
      },
    );
  }

  #keep(uri: string, file: { bytes: Buffer; mimeType: string }): void {
    this.#kept.set(uri, file);
    this.#keptBytes += file.bytes.length;
    for (const [oldest, { bytes }] of this.#kept) {
      if (this.#keptBytes <= mostKeptBytes || oldest === uri) break;
      this.#kept.delete(oldest);
      this.#keptBytes -= bytes.length;
    }
  }
}
