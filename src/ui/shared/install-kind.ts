/** What an install does to what is there. Each is the key of its button's text. */
export type InstallKind = 'install' | 'update' | 'reinstall' | 'downgrade';

export const doneWording = {
  install: 'doneInstall',
  update: 'doneUpdate',
  reinstall: 'doneReinstall',
  downgrade: 'doneDowngrade',
} as const;

/** `order` is the sign of the new version against the installed one, where both have one. */
export function replacementKind(order: number | undefined, isSame: boolean): InstallKind {
  if (order) return order > 0 ? 'update' : 'downgrade';
  return isSame || order === 0 ? 'reinstall' : 'update';
}
