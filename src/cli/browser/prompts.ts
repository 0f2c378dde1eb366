import type { BrowserContext, Page } from 'playwright-core';
import type { Answer, Question } from '../../core/approval.ts';
import { pages } from '../../core/pages.ts';
import type { Client } from './extension-client.ts';

/** The gate asks as it always does. Only the answer comes from the command. Gives a function that ends this. */
export function answerPrompts(
  context: BrowserContext,
  { call, origin }: Client,
  decide: (question: Question) => Answer,
): () => void {
  async function answer(page: Page): Promise<void> {
    await page.waitForURL((url) => url.href.startsWith(`${origin}/${pages.approval}`), {
      waitUntil: 'commit',
      timeout: 0,
    });
    const id = new URL(page.url()).searchParams.get('id') ?? '';
    const prompt = await call('prompts.get', { id });
    if (prompt) await call('prompts.answer', { id, answer: decide(prompt.question) });
  }
  // Other pages close without ever having been a prompt.
  const onPage = (page: Page): void => void answer(page).catch(() => {});
  context.on('page', onPage);
  return () => void context.off('page', onPage);
}
