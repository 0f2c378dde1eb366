import mime from 'mime/lite';

export function mimeTypeOf(path: string, fallback = 'application/octet-stream'): string {
  return mime.getType(path) ?? fallback;
}
