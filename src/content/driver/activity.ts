import { messageOf } from '../../core/errors.ts';
import { type Activity, type DialogReply, signals } from '../../core/protocol/driver.ts';
import { allRoots } from './flat-tree.ts';

/** Watches what a step causes in this document. */

/** The service worker hears of a navigation a little later than the page. */
const leavingMs = 300;

let watching: AbortController | undefined;
let lastChangeAt = 0;
let found: Pick<Activity, 'dialogs' | 'files' | 'problems'> = { dialogs: [], files: [], problems: [] };
let filesDue = 0;
/** Without the debugger, a tab in the background is drawn once a second at best. */
let isFilmed = false;
let drawing: { isDone: boolean } | undefined;
let wasBusy = new Set<Element>();

const findBusy = (): Element[] => [...document.querySelectorAll('[aria-busy=true]')];

export function watch(reply: DialogReply | undefined, connection: AbortSignal): void {
  watching?.abort();
  watching = new AbortController();
  const signal = AbortSignal.any([connection, watching.signal]);
  lastChangeAt = 0;
  drawing = undefined;
  isFilmed = reply === undefined;
  wasBusy = new Set(findBusy());
  const observer = new MutationObserver(() => {
    lastChangeAt = Math.max(lastChangeAt, performance.now());
  });
  for (const root of allRoots())
    observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  signal.addEventListener('abort', () => {
    observer.disconnect();
    dispatchEvent(new Event(signals.end));
  });
  addEventListener(
    signals.dialog,
    (event) => {
      if (!reply) return;
      dispatchEvent(new CustomEvent(signals.dialogReply, { detail: reply }));
      const { type, message } = (event as CustomEvent).detail;
      found.dialogs.push({ type: String(type), message: String(message) });
    },
    { signal },
  );
  navigation.addEventListener('navigate', onNavigate, { signal });
}

export function unwatch(): void {
  watching?.abort();
}

function onNavigate(event: NavigateEvent): void {
  const { url, sameDocument } = event.destination;
  const name = event.downloadRequest;
  if (name === null) {
    if (!sameDocument) lastChangeAt = performance.now() + leavingMs;
    return;
  }
  event.preventDefault();
  if (url.startsWith('http')) found.files.push({ name, url });
  else void readFile(name, url);
}

/** The page may revoke a blob's URL at once, so only here and now can it be read. */
async function readFile(name: string, url: string): Promise<void> {
  filesDue++;
  try {
    const content = await (await fetch(url)).blob();
    found.files.push({ name, content });
  } catch (error) {
    found.problems.push(`The download "${name}" could not be read: ${messageOf(error)}`);
  }
  filesDue--;
}

/** Scroll events and many updates come only when the page is next drawn. A frame that is out of view never is. */
function awaitsDrawing(): boolean {
  if (!drawing) {
    const next = { isDone: false };
    drawing = next;
    requestAnimationFrame(() => Object.assign(next, { isDone: true }));
  }
  return !drawing.isDone && window === top && !document.hidden && isFilmed;
}

const longestAnimationMs = 600;

/** Such as a dialog that fades out. A change of colour under the pointer is worth no wait. */
function isAnimating(): boolean {
  return document.getAnimations().some((animation) => {
    const isOfColour =
      animation instanceof CSSTransition && !/opacity|transform|height|visibility/.test(animation.transitionProperty);
    return (
      animation.playState === 'running' &&
      !isOfColour &&
      Number(animation.effect?.getComputedTiming().endTime) <= longestAnimationMs
    );
  });
}

export function readActivity(): Activity {
  if (isFilmed && isAnimating()) lastChangeAt = Math.max(lastChangeAt, performance.now());
  const hasTimers = !dispatchEvent(new Event(signals.hasTimers, { cancelable: true }));
  const isWorking =
    hasTimers || awaitsDrawing() || document.readyState === 'loading' || findBusy().some((one) => !wasBusy.has(one));
  const activity = { ...found, filesDue, isWorking, quietMs: performance.now() - lastChangeAt };
  found = { dialogs: [], files: [], problems: [] };
  return activity;
}
