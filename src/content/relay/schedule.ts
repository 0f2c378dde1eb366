import type { Announcement } from '../../core/userscript/launch.ts';

const moments: readonly string[] = ['document-body', 'document-end', 'document-idle'];

interface Entry {
  token: string;
  moment: number;
  isReady: boolean;
}

/**
 * Every script is injected at document start, in the order of the list. This starts the later ones when
 * their moment has come and their values are there. One that waits holds back those after it.
 */
export class Schedule {
  readonly #run: (token: string) => void;
  readonly #waiting: Entry[] = [];
  #reached = -1;

  constructor(run: (token: string) => void) {
    this.#run = run;
    const onParsed = ({ isTrusted, type }: Event): void => {
      // A load that is stopped ends without DOMContentLoaded.
      if (!isTrusted || (type === 'readystatechange' && document.readyState !== 'complete')) return;
      this.#reach('document-end');
      setTimeout(() => this.#reach('document-idle'));
    };
    window.addEventListener('DOMContentLoaded', onParsed, true);
    window.addEventListener('readystatechange', onParsed, true);
  }

  add({ token, runAt, waitsForValues }: Announcement): void {
    const moment = moments.indexOf(runAt);
    if (moment < 0) return;
    this.#waiting.splice(this.#waiting.findLastIndex((entry) => entry.moment <= moment) + 1, 0, {
      token,
      moment,
      isReady: !waitsForValues,
    });
    if (runAt === 'document-body') this.#watchForBody();
  }

  setReady(token: string, canRun: boolean): void {
    const entry = this.#waiting.find((waiting) => waiting.token === token);
    if (!entry) return;
    entry.isReady = true;
    if (!canRun) this.#waiting.splice(this.#waiting.indexOf(entry), 1);
    this.#advance();
  }

  #watchForBody(): void {
    new MutationObserver((_, observer) => {
      if (!document.body) return;
      observer.disconnect();
      this.#reach('document-body');
    }).observe(document.documentElement, { childList: true });
  }

  #reach(moment: string): void {
    this.#reached = Math.max(this.#reached, moments.indexOf(moment));
    this.#advance();
  }

  #advance(): void {
    for (let next = this.#waiting[0]; next?.isReady && next.moment <= this.#reached; next = this.#waiting[0]) {
      this.#waiting.shift();
      this.#run(next.token);
    }
  }
}
