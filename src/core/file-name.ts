/** A name that every system takes for one file. */
export function safeFileName(name: string): string {
  const cleaned = name.replace(/[\p{Cc}\p{Cf}/\\:*?"<>|~]/gu, '_').replace(/^[\s.]+|[\s.]+$/g, '');
  return /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(cleaned) || cleaned === '' ? `_${cleaned}` : cleaned;
}
