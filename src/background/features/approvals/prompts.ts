import browser from 'webextension-polyfill';
import type { Answer, Question } from '../../../core/approval.ts';
import { pages } from '../../../core/pages.ts';
import { announce } from '../../platform/announce.ts';

const silenceMs = 5 * 60 * 1000;

const windowSizes: Partial<Record<Question['kind'], { width: number; height: number }>> = {
  tool: { width: 520, height: 680 },
  publish: { width: 760, height: 720 },
};

interface Prompt {
  id: string;
  question: Question;
  answer: PromiseWithResolvers<Answer>;
  /** The connections that wait for the answer. The prompt goes when the last one does. */
  waiting: Set<AbortSignal>;
  onPreview?(): void;
}

/** Shows questions to the user. Equal ones merge, and a caller has one window at a time. */
export class Prompts {
  readonly #open = new Map<string, Prompt>();
  readonly #lastInLine = new Map<string, Promise<unknown>>();

  /** The window of a prompt that an earlier service worker opened may still be there, and must stop asking. */
  constructor() {
    announce('prompts');
  }

  ask(callerId: string, question: Question, signal: AbortSignal, onPreview?: () => void): Promise<Answer> {
    signal.throwIfAborted();
    const key = JSON.stringify([callerId, question]);
    const prompt = this.#open.get(key) ?? this.#enqueue(key, callerId, question);
    prompt.waiting.add(signal);
    prompt.onPreview = onPreview;
    const leave = (): void => {
      prompt.waiting.delete(signal);
      if (prompt.waiting.size === 0) prompt.answer.resolve('deny');
    };
    signal.addEventListener('abort', leave);
    return prompt.answer.promise.finally(() => signal.removeEventListener('abort', leave));
  }

  question(id: string): Question | null {
    return this.#find(id)?.question ?? null;
  }

  preview(id: string): void {
    this.#find(id)?.onPreview?.();
  }

  answer(id: string, answer: Answer): void {
    this.#find(id)?.answer.resolve(answer);
  }

  #find(id: string): Prompt | undefined {
    return this.#open.values().find((prompt) => prompt.id === id);
  }

  #enqueue(key: string, callerId: string, question: Question): Prompt {
    const prompt: Prompt = { id: crypto.randomUUID(), question, answer: Promise.withResolvers(), waiting: new Set() };
    const silence = setTimeout(() => prompt.answer.resolve('deny'), silenceMs);
    this.#open.set(key, prompt);
    void prompt.answer.promise.then(() => {
      clearTimeout(silence);
      this.#open.delete(key);
    });

    const turn = this.#lastInLine.get(callerId) ?? Promise.resolve();
    this.#lastInLine.set(callerId, turn.then(() => this.#find(prompt.id) && show(prompt)).catch(console.error));
    return prompt;
  }
}

async function show({ id, answer, question }: Prompt): Promise<void> {
  const closed = new Set<number>();
  let windowId: number | undefined;
  const onClosed = (closedId: number): void => {
    closed.add(closedId);
    if (windowId !== undefined && closed.has(windowId)) answer.resolve('deny');
  };

  // Listening only now keeps other windows from waking the service worker.
  browser.windows.onRemoved.addListener(onClosed);
  try {
    const url = browser.runtime.getURL(`${pages.approval}?id=${id}`);
    windowId = (
      await browser.windows.create({
        url,
        type: 'popup',
        ...(windowSizes[question.kind] ?? { width: 520, height: 500 }),
      })
    )?.id;
    if (windowId === undefined || closed.has(windowId)) return;
    await answer.promise;
    if (!closed.has(windowId)) await browser.windows.remove(windowId);
  } finally {
    answer.resolve('deny');
    browser.windows.onRemoved.removeListener(onClosed);
  }
}
