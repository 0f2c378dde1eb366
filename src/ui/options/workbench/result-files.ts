import mime from 'mime/lite';
import { excerpt } from '../../../core/lines.ts';
import { mimeTypeOf } from '../../../core/mime-type.ts';
import { asBlob } from '../../../core/result-json.ts';
import { call } from '../../shared/background.ts';

type Fields = Record<string, unknown>;

const mostFiles = 50;
const shownDataLength = 48;
const textTypes = /^text\/|[/+](json|xml|javascript|csv)$/;
const dataUrl = /^data:[\w.+-]+\/[\w.+-]+(;[^,]{0,100})?,/;

/** Takes the files out of a result: attachments in each published shape, Blobs, and `data:` addresses. */
export async function separateFiles(result: unknown): Promise<{ rest: unknown; files: File[] }> {
  const reads: Promise<File | undefined>[] = [];
  const seen = new Map<unknown, unknown>();

  function take(data: unknown, facts: Fields): void {
    // What cannot be read is no file.
    if (reads.length < mostFiles) reads.push(toFile(data, facts, reads.length + 1).catch(() => undefined));
  }

  function visit(value: unknown, isAttachment = false): unknown {
    if (typeof value === 'string' ? dataUrl.test(value) : asBlob(value)) {
      take(value, {});
      return shorten(value);
    }
    if (seen.has(value)) return seen.get(value);
    if (Array.isArray(value)) {
      const items: unknown[] = [];
      seen.set(value, items);
      for (const item of value) items.push(visit(item, isAttachment));
      return items;
    }
    if (!value || Object.getPrototypeOf(value) !== Object.prototype) return value;

    const copy: Fields = Object.create(null);
    seen.set(value, copy);
    for (const [key, item] of Object.entries(value)) {
      const isImagePart = key === 'base64' && (value as Fields).type === 'image';
      const data = isImagePart
        ? `data:${(value as Fields).mimeType ?? 'image/png'};base64,${item}`
        : isAttachment && dataOf(key, item);
      if (data) take(data, value as Fields);
      copy[key] = data ? shorten(item) : visit(item, key === 'attachments');
    }
    return copy;
  }

  const rest = visit(result);
  return { rest, files: (await Promise.all(reads)).filter((file) => file !== undefined) };
}

/** An attachment has its data itself, or inside the result of a screenshot, or names an uploaded file. */
function dataOf(key: string, item: unknown): unknown {
  if (key === 'attachmentId' && typeof item === 'string')
    return call('opfs.readAttachment', { id: item }).then(({ data }) => new File([data], item, data));
  if (key !== 'data' && key !== 'dataUrl') return undefined;
  return typeof item === 'string' || asBlob(item) ? item : (item as Fields | null | undefined)?.dataUrl;
}

function shorten(data: unknown): unknown {
  if (typeof data === 'string') return excerpt(data, shownDataLength);
  return asBlob(data) ? data : { ...(data as Fields), dataUrl: shorten(String((data as Fields).dataUrl)) };
}

async function toFile(given: unknown, facts: Fields, number: number): Promise<File> {
  const data = await given;
  const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');
  const name = textOf(facts.name) || (data instanceof File ? data.name : '');
  const declared = textOf(facts.mimeType) || textOf(facts.mediaType) || (name.includes('.') ? mimeTypeOf(name) : '');
  const blob = asBlob(data) ?? (await decode(textOf(data), declared));
  const type = declared || blob.type;
  return new File([blob], name || `result-${number}.${mime.getExtension(type) ?? 'bin'}`, { type });
}

async function decode(text: string, type: string): Promise<Blob> {
  if (text.startsWith('data:')) return (await fetch(text)).blob();
  const isBase64 = type !== '' && !textTypes.test(type.split(';')[0] ?? '') && /^[\w+/\s]*={0,2}\s*$/.test(text);
  return isBase64 ? new Blob([Uint8Array.fromBase64(text)]) : new Blob([text], { type: 'text/plain' });
}
