import { setBadgeText } from '../../platform/badge.ts';
import type { SettingStore } from '../../store/setting-store.ts';
import type { Documents } from './documents.ts';

/** The frames of a page report at about the same time, and are counted once. */
const gatherMs = 100;

/** Gives a function that counts a tab's scripts anew. The browser clears the count when the tab navigates. */
export function createBadge(documents: Documents, settings: SettingStore): (tabId: number) => void {
  const due = new Set<number>();

  async function recount(tabId: number): Promise<void> {
    due.delete(tabId);
    const [described, { showsBadge }] = await Promise.all([documents.describe(tabId), settings.getPreferences()]);
    const { size } = new Set(described.flatMap(({ scripts }) => scripts.map(({ token }) => token)));
    await setBadgeText(tabId, showsBadge && size > 0 ? String(size) : '');
  }

  return (tabId) => {
    // The tab may have closed by then.
    if (!due.has(tabId)) setTimeout(() => recount(tabId).catch(() => {}), gatherMs);
    due.add(tabId);
  };
}
