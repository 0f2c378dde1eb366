import mime from 'mime/lite';

export function mimeTypeOf(path: string): string {
  return mime.getType(path) ?? 'application/octet-stream';
}
