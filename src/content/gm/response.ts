import { fromJson } from '../runtime/json.ts';
import { bare, defineProperty, execute } from '../runtime/natives.ts';

/** What a page and a Worker each do in their own way. */
export interface BodyReaders {
  textOf(blob: Blob): string | undefined;
  parse(source: { text: string; type: DOMParserSupportedType }): Document | undefined;
}

export const readyStates = { UNSENT: 0, OPENED: 1, HEADERS_RECEIVED: 2, LOADING: 3, DONE: 4 };

export const responseTypes = {
  RESPONSE_TYPE_TEXT: 'text',
  RESPONSE_TYPE_JSON: 'json',
  RESPONSE_TYPE_DOCUMENT: 'document',
  RESPONSE_TYPE_BLOB: 'blob',
  RESPONSE_TYPE_ARRAYBUFFER: 'arraybuffer',
  RESPONSE_TYPE_STREAM: 'stream',
};

/** A body as it arrives, in each form that a script may ask for. The costly ones are made when they are first read. */
export class Body {
  mimeType = '';
  isBlob = false;
  /** What `response` gives. */
  value: unknown = null;
  #text: string | undefined;
  #binary: Blob | ArrayBuffer | undefined;
  #document: Document | null | undefined;
  readonly #readers: BodyReaders;

  constructor(readers: BodyReaders, isText: boolean) {
    this.#readers = readers;
    this.#text = isText ? '' : undefined;
  }

  append(text: string): void {
    this.#text += text;
  }

  finish(responseType: unknown, binary: Blob | ArrayBuffer | null): void {
    this.#binary = binary ?? undefined;
    this.isBlob = responseType === 'blob';
    if (binary) this.value = binary;
    else if (responseType === 'document') this.value = this.document();
    else this.value = responseType === 'json' ? parseOrNull(this.#text ?? '') : this.#text;
  }

  text(): string | undefined {
    const binary = this.#binary;
    if (binary) this.#text ??= this.#readers.textOf(new Blob([binary], { type: this.mimeType }));
    return this.#text;
  }

  /** Servers send pages under all kinds of types, so markup is HTML unless it is called XML. */
  document(): Document | null {
    const text = this.text() ?? '';
    const isXml = execute(/[/+]xml\b/, this.mimeType) || !(execute(/html/, this.mimeType) || execute(/<[a-z!]/i, text));
    this.#document ??= this.#readers.parse({ text, type: isXml ? 'text/xml' : 'text/html' }) ?? null;
    return this.#document;
  }
}

/** Each callback gets an object of its own, as scripts keep them. To copy or log it must not cost a parse. */
export function toResponse(state: { readyState: number; loaded: number; total: number }, body: Body): object {
  const { readyState, loaded, total } = state;
  const soFar = readyState === 4 ? undefined : body.text();
  const response = {
    ...readyStates,
    ...responseTypes,
    ...state,
    ...{ done: loaded, position: loaded, totalSize: total, response: body.value },
  };
  const lazily = (name: string, enumerable: boolean, get: () => unknown): unknown =>
    defineProperty(response, name, bare({ get, enumerable, configurable: true }));
  lazily('responseText', !body.isBlob, () => (readyState === 4 ? body.text() : soFar));
  lazily('responseXML', false, () => (readyState === 4 && body.text() ? body.document() : null));
  return response;
}

function parseOrNull(json: string): unknown {
  try {
    return fromJson(json);
  } catch {
    return null;
  }
}
