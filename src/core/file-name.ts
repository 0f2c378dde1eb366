/** A name that every system takes for one file. */
export function safeFileName(name: string): string {
  const cleaned = name.replace(/[\p{Cc}\p{Cf}/\\:*?"<>|~]/gu, '_').replace(/^[\s.]+|[\s.]+$/g, '');
  return /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(cleaned) || cleaned === '' ? `_${cleaned}` : cleaned;
}

/** Numbers the names that come again. Some file systems take no note of letter case. */
export function uniqueNames(): (name: string) => string {
  const taken = new Set<string>();
  return (base) => {
    let name = base;
    for (let twin = 2; taken.has(name.toLowerCase()); twin++) name = `${base}_${twin}`;
    taken.add(name.toLowerCase());
    return name;
  };
}
