import type { RequestInput } from '../../core/api/request-apis.ts';
import { HostError } from '../../core/errors.ts';
import { assertSendable, assertValuesSendable } from '../../core/sendable.ts';
import { assertPackageSize, type PackageParts } from '../../core/skill/package-files.ts';
import { withBlobBody } from '../binary-bodies.ts';

/**
 * Does for a call what needs the document, with built-ins that the page cannot have patched. Sizes are
 * checked here too, as a port refuses a huge message without naming our limit.
 */
export function prepareInput(name: string, input: unknown): unknown {
  switch (name) {
    case 'skills.install': {
      const { skillMd, scripts = [], references = [] } = input as PackageParts;
      const texts = [
        skillMd,
        ...Array.from(scripts, (script) => script?.code),
        ...Array.from(references, (file) => file?.content),
      ];
      assertPackageSize(texts.map((text) => text?.length ?? 0));
      return input;
    }
    case 'skills.call':
      assertSendable((input as { params: unknown }).params, 'Parameters');
      return input;
    case 'values.write':
      assertValuesSendable(input);
      return input;
    case 'opfs.write':
      assertSendable(input, 'The content');
      return input;
    case 'tabs.open':
      return withFullUrl(input as { url: string });
    case 'notifications.show':
      return (input as { url: string }).url ? withFullUrl(input as { url: string }) : input;
    case 'requests.send':
      return isOfDocument((input as RequestInput).url)
        ? withDataUrl(input as RequestInput)
        : prepareRequest(input as RequestInput);
    case 'requests.download':
      return prepareDownload(input as { source: Blob | RequestInput });
    default:
      return input;
  }
}

function withFullUrl<T extends { url: string }>(input: T): T {
  return { ...input, url: URL.parse(input.url, document.baseURI)?.href ?? input.url };
}

function prepareRequest(request: RequestInput): RequestInput {
  if (typeof request.url !== 'string') throw new HostError('validation', 'The request has no url.');
  return withFullUrl(withBlobBody(request));
}

/** Only the document that made a `blob:` address can read it. */
const isOfDocument = (url: unknown): boolean => url instanceof Blob || String(url).startsWith('blob:');

const readBlob = async (url: string | Blob): Promise<Blob> => (url instanceof Blob ? url : (await fetch(url)).blob());

async function withDataUrl(request: RequestInput): Promise<RequestInput> {
  const blob = await readBlob(request.url);
  // A `data:` address without a type is ASCII.
  return {
    ...request,
    url: `data:${blob.type || 'application/octet-stream'};base64,${(await blob.bytes()).toBase64()}`,
  };
}

async function prepareDownload(input: { source: Blob | RequestInput }): Promise<object> {
  const { source } = input;
  if (source instanceof Blob) return input;
  // An empty one would stand for the page itself.
  if (!source.url) throw new HostError('validation', 'The download has no url.');
  return {
    ...input,
    source: isOfDocument(source.url) ? await readBlob(source.url) : prepareRequest(source),
  };
}
