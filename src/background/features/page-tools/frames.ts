import { HostError, messageOf } from '../../../core/errors.ts';
import type { Driver } from '../../../core/protocol/driver.ts';
import type { Rectangle } from '../../../core/protocol/selector-tools.ts';
import { delay, untilAborted, withScope } from '../../platform/abortable.ts';
import {
  connectDriver,
  findFrameIndex,
  listDocuments,
  postIdToParent,
  type TabDocument,
} from '../../platform/tabs/documents.ts';
import { getReachableTab } from '../../platform/tabs/reach.ts';
import type { SiteAccess } from '../approvals/site-access.ts';
import { ignoreLeaving, unlessStuck } from '../tabs/evaluate.ts';

export type Call = <Name extends keyof Driver>(
  name: Name,
  ...args: Parameters<Driver[Name]>
) => Promise<Awaited<ReturnType<Driver[Name]>>>;

/** A document whose site is approved. */
export interface Frame {
  documentId: string;
  /** A blank frame has that of the document around it. */
  url: string;
  parent?: Frame;
  call: Call;
  slots: Slot[];
}

/** An element that holds a document. */
export interface Slot {
  documentId?: string;
  box: Rectangle;
  hasFocus: boolean;
  /** Missing where the document is no web page, or did not answer. */
  url?: string;
  frame?: Frame;
}

export interface Reach {
  access: SiteAccess;
  signal: AbortSignal;
}

const introductionMs = 1500;
/** A smaller frame only counts visitors, and is worth no prompt. */
const leastSidePx = 20;

export const withInner = (frame: Frame): Frame[] => [
  frame,
  ...frame.slots.flatMap((slot) => (slot.frame ? withInner(slot.frame) : [])),
];

export const hasUnapproved = (top: Frame): boolean =>
  withInner(top).some(({ slots }) => slots.some(({ url, frame }) => url && !frame));

export const isGone = (error: unknown): boolean => error instanceof HostError && error.code === 'interrupted';

/** The links to a tab's documents, which last until the signal aborts. */
export class Frames {
  readonly #tabId: number;
  readonly #lifetime: AbortSignal;
  readonly #links = new Map<string, ReturnType<typeof connectDriver>>();
  readonly #introductions = new Map<string, Promise<unknown>>();

  constructor(tabId: number, lifetime: AbortSignal) {
    this.#tabId = tabId;
    this.#lifetime = lifetime;
  }

  /** The top document with its frames, or nothing for a blank tab or the browser's error page. The top's site is always asked for. */
  async read(reach: Reach, asksForFrames = false): Promise<Frame | undefined> {
    const documents = await listDocuments(this.#tabId);
    const top = documents.find(({ parentDocumentId }) => !parentDocumentId);
    const tab = await getReachableTab(this.#tabId);
    if (!top?.url.startsWith('http') || top.errorOccurred) return undefined;
    await reach.access.require(top.url);
    const inside = Map.groupBy(documents, ({ parentDocumentId }) => parentDocumentId);

    const open = async ({ documentId }: TabDocument, url: string, parent?: Frame): Promise<Frame> => {
      const call: Call = (name, ...args) =>
        unlessStuck({ tab, signal: reach.signal }, this.call(documentId, name, ...args));
      const frame: Frame = { documentId, url, parent, call, slots: [] };
      const children = inside.get(documentId) ?? [];
      if (children.length === 0) return frame;
      await untilAborted(
        Promise.all(children.map((child) => this.#introduce(child.documentId, documentId))),
        reach.signal,
      );
      for (const { isShown, ...slot } of await call('listFrames')) {
        const child = children.find((one) => one.documentId === slot.documentId);
        const childUrl = child && (/^(https?|blob):/.test(child.url) ? child.url : url);
        const mayAsk = asksForFrames && Math.min(slot.box.width, slot.box.height) >= leastSidePx;
        const isOpen =
          childUrl && isShown && (await (mayAsk ? reach.access.ask(childUrl, top.url) : reach.access.has(childUrl)));
        const inner = isOpen ? await open(child, childUrl, frame).catch(ignoreLeaving) : undefined;
        frame.slots.push({ ...slot, url: isShown && (inner || !isOpen) ? childUrl : undefined, frame: inner });
      }
      return frame;
    };
    return open(top, top.url);
  }

  /** With no limit on how long it takes. */
  async call<Name extends keyof Driver>(
    documentId: string,
    name: Name,
    ...args: Parameters<Driver[Name]>
  ): Promise<Awaited<ReturnType<Driver[Name]>>> {
    const link = this.#links.getOrInsertComputed(documentId, () =>
      connectDriver(this.#tabId, documentId, this.#lifetime),
    );
    const forward = await link.catch((error: unknown) => {
      this.#links.delete(documentId);
      const message = messageOf(error);
      const hasGone = /No (document|frame|tab)|removed|error page/.test(message);
      throw new HostError(hasGone ? 'interrupted' : 'page_error', `Tab ${this.#tabId} cannot be read: ${message}`);
    });
    return forward(name, args, {}).catch((error: unknown) => {
      throw isGone(error) ? new HostError('interrupted', 'The page was left meanwhile.') : error;
    }) as never;
  }

  #introduce(documentId: string, parentId: string): Promise<unknown> {
    return this.#introductions.getOrInsertComputed(documentId, () =>
      withScope(this.#lifetime, (signal) => {
        const meet = async (): Promise<unknown> => {
          const findIndex = (): Promise<number> => findFrameIndex(this.#tabId, documentId);
          const index = await findIndex();
          if (index >= 0) {
            await this.call(parentId, 'noteFrame', documentId, index);
            // Another frame may have come or gone meanwhile.
            return index === (await findIndex()) || signal.aborted || meet();
          }
          const heard = this.call(parentId, 'awaitFrame', documentId);
          // Its answer shows that the parent is listening.
          const posted = this.call(parentId, 'viewport').then(() => postIdToParent(this.#tabId, documentId));
          return Promise.all([heard, posted]);
        };
        return Promise.race([meet(), delay(introductionMs, signal)]);
      }).catch(() => {}),
    );
  }
}
