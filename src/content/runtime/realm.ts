/** Where untouched built-ins come from: this window, or what clean-realm.ts has put in its document. */

export type Realm = Window & typeof globalThis;

type Taken = Record<number, unknown>;

/** An element on which the parent document's runtime has left the built-ins that it took. */
export type Loan = Element & { taken?: Taken };

/** The installation's secret, from the registration. A Worker has none. */
declare const loanId: string | undefined;

/** No script can get between us and an element that is named by a secret, or an indexed frame. */
const named = typeof loanId === 'string' ? (window as unknown as Record<string, Loan | undefined>)[loanId] : undefined;
export const loan = named?.taken ? named : undefined;

function findRealm(): Realm {
  try {
    const frame = window[0] as Realm | undefined;
    return frame?.Reflect ? frame : window;
  } catch {
    // In a sandboxed document the frame has another origin. Nobody can have tampered with such a window.
    return window;
  }
}

export const realm = findRealm();
export const isRealmForeign = loan !== undefined || realm !== window;

export const taken = loan?.taken ?? ({ __proto__: null } as Taken);
let count = 0;

/** Only for the top level of a module, as a borrower finds each built-in by its turn. */
export function take<Native>(read: (from: Realm) => Native): Native {
  taken[count] ??= read(realm);
  return taken[count++] as Native;
}
