import mime from 'mime/lite';
import { excerpt } from './lines.ts';
import { mimeTypeOf } from './mime-type.ts';
import { asBlob } from './result-json.ts';

type Fields = Record<string, unknown>;

interface Options {
  readAttachment?(id: string): Promise<Blob>;
  /** Files of another type stay in the result. */
  isWanted?(mimeType: string): boolean;
}

const mostFiles = 50;
const shownDataLength = 48;
const textTypes = /^text\/|[/+](json|xml|javascript|csv)$/;
const dataUrl = /^data:([\w.+-]+\/[\w.+-]+)(;[^,]{0,100})?,/;

/** Takes the files out of a result: attachments in each published shape, Blobs, and `data:` addresses. */
export async function separateFiles(
  result: unknown,
  { readAttachment, isWanted = () => true }: Options,
): Promise<{ rest: unknown; files: File[] }> {
  const reads: Promise<File | undefined>[] = [];
  const seen = new Map<unknown, unknown>();

  function take(data: unknown, facts: Fields): boolean {
    if (reads.length >= mostFiles || !isWanted(typeOf(data, facts))) return false;
    // What cannot be read is no file.
    reads.push(toFile(data, facts, reads.length + 1).catch(() => undefined));
    return true;
  }

  /** An attachment has its data itself, or inside the result of a screenshot, or names an uploaded file. */
  function dataOf(key: string, item: unknown): unknown {
    if (key === 'attachmentId' && typeof item === 'string') return readAttachment && (() => readAttachment(item));
    if (key !== 'data' && key !== 'dataUrl') return undefined;
    return typeof item === 'string' || asBlob(item) ? item : (item as Fields | null | undefined)?.dataUrl;
  }

  function visit(value: unknown, isAttachment = false): unknown {
    if (typeof value === 'string' ? dataUrl.test(value) : asBlob(value))
      return take(value, {}) ? shorten(value) : value;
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
      if (data) copy[key] = take(data, value as Fields) ? shorten(item) : item;
      else copy[key] = visit(item, key === 'attachments');
    }
    return copy;
  }

  const rest = visit(result);
  return { rest, files: (await Promise.all(reads)).filter((file) => file !== undefined) };
}

function shorten(data: unknown): unknown {
  if (typeof data === 'string') return excerpt(data, shownDataLength);
  return asBlob(data) ? data : { ...(data as Fields), dataUrl: shorten(String((data as Fields).dataUrl)) };
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

function nameOf(data: unknown, facts: Fields): string {
  return textOf(facts.name) || (data instanceof File ? data.name : textOf(facts.attachmentId));
}

function typeOf(data: unknown, facts: Fields): string {
  const name = nameOf(data, facts);
  const own = data instanceof Blob ? data.type : (dataUrl.exec(textOf(data))?.[1] ?? '');
  return textOf(facts.mimeType) || textOf(facts.mediaType) || (name.includes('.') ? mimeTypeOf(name) : own);
}

async function toFile(data: unknown, facts: Fields, number: number): Promise<File> {
  const declared = typeOf(data, facts);
  const blob: Blob =
    typeof data === 'function' ? await data() : (asBlob(data) ?? (await decode(textOf(data), declared)));
  const type = declared || blob.type;
  return new File([blob], nameOf(data, facts) || `result-${number}.${mime.getExtension(type) ?? 'bin'}`, { type });
}

async function decode(text: string, type: string): Promise<Blob> {
  if (text.startsWith('data:')) return (await fetch(text)).blob();
  const isBase64 = type !== '' && !textTypes.test(type.split(';')[0] ?? '') && /^[\w+/\s]*={0,2}\s*$/.test(text);
  return isBase64 ? (await fetch(`data:;base64,${text}`)).blob() : new Blob([text], { type: 'text/plain' });
}
