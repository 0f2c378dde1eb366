import type { RequestInput } from '../core/api/request-apis.ts';

/** A Blob travels by reference, so a binary body may be of any size, and so may a response. */
export function withBlobBody(request: RequestInput): RequestInput {
  const body: unknown = request.body;
  const isBytes = body instanceof ArrayBuffer || ArrayBuffer.isView(body);
  return isBytes ? { ...request, body: new Blob([body as BlobPart]) } : request;
}

export function wantsBuffer(name: string, input: unknown): boolean {
  return name === 'requests.send' && (input as { bodyAs: string }).bodyAs === 'arraybuffer';
}
