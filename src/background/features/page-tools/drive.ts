import type { Dialog } from '../../../core/api/page-tool-apis.ts';
import { excerpt } from '../../../core/lines.ts';
import type { Line } from '../../../core/page/lines.ts';
import type { Counted, DialogReply } from '../../../core/protocol/driver.ts';
import type { Source } from '../../../core/skill/model.ts';
import { createSerial } from '../../platform/serial.ts';
import type { Debugger, Send } from '../../platform/tabs/debugger.ts';
import { type Frame, Frames } from './frames.ts';

const mostDialogs = 100;

/** A tab while the page tools use it, and for a while after, as the debugger's banner would otherwise come and go with each call. */
export class Drive {
  readonly tabId: number;
  readonly frames: Frames;
  readonly debugger: Debugger;
  readonly end = new AbortController();
  readonly inTurn = createSerial();
  readonly counter: Counted;
  driver: Source;
  /** Missing where the debugger cannot be attached, as when another extension has a frame in the tab. */
  send: Send | undefined;
  /** What `caller` was last shown of the whole page. */
  seen: { caller: string; documentId?: string; lines: Line[] } | undefined;
  /** The nodes whose listeners the drivers have been told of. */
  marked: { documentId: string; nodeIds: Set<number> } | undefined;
  #reply: DialogReply | undefined;
  #openDialog: Record<string, unknown> | undefined;
  #dialogs: (Dialog & { url: string })[] = [];
  #bannerKey = '';
  readonly #onStop: () => void;

  constructor(tabId: number, parts: { debugger: Debugger; driver: Source; counter: Counted; onStop(): void }) {
    const { signal } = this.end;
    this.tabId = tabId;
    this.frames = new Frames(tabId, signal);
    ({ debugger: this.debugger, driver: this.driver, counter: this.counter, onStop: this.#onStop } = parts);
    this.debugger.watch(
      tabId,
      (method, params) => {
        if (method === 'Page.javascriptDialogClosed') this.#openDialog = undefined;
        if (method !== 'Page.javascriptDialogOpening') return;
        this.#openDialog = params;
        this.#answerDialog();
      },
      signal,
    );
    this.debugger.watchDetach(
      tabId,
      (isByUser) => {
        this.send = undefined;
        if (isByUser) this.#onStop();
      },
      signal,
    );
  }

  async attach(): Promise<void> {
    if (this.send) return;
    try {
      const send = await this.debugger.hold(this.tabId, this.end.signal);
      this.send = send;
      // A tab in the background then takes input, draws and runs its timers as one in front does.
      await Promise.all([
        send('Page.enable'),
        send('Emulation.setFocusEmulationEnabled', { enabled: true }),
        // Unless something films it, it draws once a second, and each move of the mouse waits for that. No picture is sent.
        send('Page.startScreencast', { maxWidth: 1, maxHeight: 1, everyNthFrame: 2 ** 30 }).catch(() => {}),
      ]);
    } catch {
      this.send = undefined;
    }
  }

  /** Between calls there is no reply, and a dialog is the user's to answer. */
  replyToDialogs(reply: DialogReply | undefined): void {
    this.#reply = reply;
    this.#answerDialog();
  }

  noteDialog({ type, message }: { type: string; message: string }, url: string): void {
    const accepted = this.#reply?.accepts === true;
    if (this.#dialogs.length < mostDialogs)
      this.#dialogs.push({ type, message: excerpt(message, 2000), accepted, url });
  }

  takeDialogs(): (Dialog & { url: string })[] {
    return this.#dialogs.splice(0);
  }

  showBanner({ documentId }: Frame): void {
    const key = `${documentId} ${this.driver.id}`;
    if (key === this.#bannerKey) return;
    this.#bannerKey = key;
    this.frames.call(documentId, 'showBanner', excerpt(this.driver.name, 40)).then(this.#onStop, () => {});
  }

  #answerDialog(): void {
    if (!this.#openDialog || !this.#reply) return;
    const { type, message, url, defaultPrompt } = this.#openDialog;
    this.#openDialog = undefined;
    this.noteDialog({ type: String(type), message: String(message) }, String(url));
    const answer = { accept: this.#reply.accepts, promptText: this.#reply.answer ?? defaultPrompt };
    // The user or a monitor may have been quicker.
    this.send?.('Page.handleJavaScriptDialog', answer).catch(() => {});
  }
}
