import { privateTabEventName } from '../../core/protocol/private-tab.ts';
import type { Announcement } from '../../core/userscript/launch.ts';
import { matcherFor, outside, type UrlRule, type UrlRules } from '../../core/userscript/url-rules.ts';

/** The first use of `chrome` takes milliseconds, so this is asked only where a script cares. */
export const isPrivateTab = (): boolean =>
  !window.dispatchEvent(new Event(privateTabEventName(chrome.runtime), { cancelable: true }));

/** Decides which scripts may run in this document. */
export class Admission {
  /** False in a document that may run no script of its own. */
  hasPageWorld = false;
  readonly #blocked: UrlRule[];
  readonly #suffixes: string;
  #isBlocked: boolean | undefined;

  constructor(blocked: UrlRule[], suffixes: string) {
    this.#blocked = blocked;
    this.#suffixes = suffixes;
  }

  isBlocked(): boolean {
    const isOutside = (topUrl?: string): boolean => this.#matcher(topUrl)(outside(this.#blocked));
    this.#isBlocked ??= this.#blocked.length > 0 && ![undefined, ...location.ancestorOrigins].every(isOutside);
    return this.#isBlocked;
  }

  admit(announced: Announcement[]): Announcement[] {
    let matcher: ((rules: UrlRules) => boolean) | undefined;
    const fits = (rules: UrlRules): boolean => {
      matcher ??= this.#matcher();
      return matcher(rules);
    };
    const holds = (condition: Announcement['only'][number]): boolean =>
      condition === 'sandboxed' ? !this.hasPageWorld : (condition === 'private') === isPrivateTab();
    return this.isBlocked() ? [] : announced.filter(({ rules, only }) => (!rules || fits(rules)) && only.every(holds));
  }

  #matcher(topUrl = [...location.ancestorOrigins].at(-1)): (rules: UrlRules) => boolean {
    return matcherFor({ url: location.href, topUrl }, this.#suffixes);
  }
}
