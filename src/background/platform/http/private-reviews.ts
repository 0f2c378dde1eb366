import { skillAddress } from '../../../core/skill/address.ts';

/**
 * The review of a link from a private tab is a normal tab, but what it downloads goes with the private store's cookies.
 * Otherwise a private page could have any address requested as the normal profile, by linking to it.
 */
export class PrivateReview {
  readonly link: string;
  readonly storeId: string;
  /** Resolves once its tab is open. */
  readonly tabId: Promise<number>;
  readonly #isSkill: boolean;
  readonly #places = new Set<string>();

  constructor(link: string, storeId: string, tabId: Promise<number>) {
    this.link = link;
    this.storeId = storeId;
    this.tabId = tabId;
    this.#isSkill = new RegExp(skillAddress, 'i').test(link);
    this.cover(link);
  }

  /** Takes in an address that the link redirects to. A skill's files lie beside that. */
  cover(url: string): void {
    this.#places.add(URL.parse(this.#isSkill ? '.' : '', url)?.href ?? url);
  }

  covers(url: string): boolean {
    const href = URL.parse('', url)?.href ?? url;
    return this.#places.values().some((place) => (this.#isSkill ? href.startsWith(place) : href === place));
  }
}

const reviews = new Set<PrivateReview>();

export function addPrivateReview(review: PrivateReview): void {
  reviews.add(review);
}

/** The review, still on show, that an address is downloaded for. */
export async function findPrivateReview(url: string): Promise<PrivateReview | undefined> {
  for (const review of [...reviews].filter((candidate) => candidate.covers(url))) {
    if (await isOnShow(review)) return review;
    reviews.delete(review);
  }
  return undefined;
}

/** A review that starts in a tab is either a private one, or takes its address back for the normal profile. */
export async function isPrivateReview(url: string, tabId: number): Promise<boolean> {
  const covering = [...reviews].filter((review) => review.covers(url));
  if ((await Promise.all(covering.map((review) => review.tabId))).includes(tabId)) return true;
  for (const review of covering) reviews.delete(review);
  return false;
}

async function isOnShow({ tabId, link }: PrivateReview): Promise<boolean> {
  const tab = await tabId.then((id) => chrome.tabs.get(id)).catch(() => undefined);
  return (tab?.pendingUrl ?? tab?.url)?.endsWith(`?url=${link}`) === true;
}
