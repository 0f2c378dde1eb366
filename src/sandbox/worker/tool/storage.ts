interface ValueApis {
  GM_getValue(key: string, fallback: unknown): unknown;
  GM_setValue(key: string, value: unknown): void;
  GM_deleteValue(key: string): void;
  GM_listValues(): string[];
}

/** The synchronous `Storage` of a tool is its skill's values. */
export function createStorage(apis: unknown, mayWrite: () => boolean): object {
  const { GM_getValue, GM_setValue, GM_deleteValue, GM_listValues } = (apis ?? {}) as ValueApis;
  const remove = (key: string): void => void (mayWrite() && GM_deleteValue(key));
  return {
    get: (key: string) => GM_getValue(key, null),
    set(key: string, value: unknown): boolean {
      if (!mayWrite()) return false;
      GM_setValue(key, value);
      return true;
    },
    remove,
    contains: (key: string) => GM_listValues().includes(key),
    keys: () => GM_listValues(),
    clear: () => GM_listValues().forEach(remove),
  };
}
