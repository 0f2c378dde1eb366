/** On Linux and macOS, a name may hold what our paths take for a separator or refuse. Any `/` is a dropped folder's. */
export const toStoredName = (name: string): string => name.normalize().replace(/[\\\p{Cc}]/gu, '_');
