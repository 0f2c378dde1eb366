export async function toDataUrl(blob: Blob): Promise<string> {
  return `data:${blob.type || 'application/octet-stream'};base64,${(await blob.bytes()).toBase64()}`;
}
